import { CopyButton } from "../ui/copy-button.tsx";
import { Scrollable } from "./scrollable.tsx";
import { Spans, textOf } from "./spans.tsx";
import { useColours } from "./use-colours.ts";

/** Shows the code at once, and keeps the colours that it has while more arrives. */
export function CodeBlock({ code, language, caption }: { code: string; language?: string; caption?: string }) {
  const coloured = useColours(code, language).flatMap((line, index) => (index ? [{ text: "\n" }, ...line] : line));
  const start = textOf(coloured);
  const spans = code.startsWith(start) ? [...coloured, { text: code.slice(start.length) }] : [{ text: code }];
  return (
    <figure className="well flex flex-wrap items-start">
      <Scrollable as="pre" className="code min-w-0 flex-1 overflow-x-auto px-3 py-2.5 pointer-coarse:py-3.5">
        <code>
          <Spans spans={spans} />
        </code>
      </Scrollable>
      <div className="flex p-1">
        <CopyButton text={code} />
      </div>
      {caption && (
        <figcaption className="basis-full border-t border-line px-3 py-1.5 text-xs text-muted">{caption}</figcaption>
      )}
    </figure>
  );
}
