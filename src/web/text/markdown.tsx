import { Square, SquareCheck } from "lucide-react";
import { memo, useState } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import { useStore } from "../connection/context.ts";
import { MarkdownImage } from "../pictures/reply-pictures.tsx";
import { splitSections, steadyPart } from "./blocks.ts";
import { Deferred, LongText } from "./deferred.tsx";
import { FencedBlock, Growing } from "./fenced-block.tsx";
import { InlineCode, TextLink } from "./link.tsx";
import { Formula } from "./math.tsx";
import { fenceMath } from "./math-syntax.ts";
import { markCloser } from "./open-marks.ts";
import { Scrollable } from "./scrollable.tsx";
import { agentSyntax } from "./syntax.ts";

const PLUGINS = [agentSyntax];
/** One block that is longer than this would hold the page for seconds in the parser. */
const MOST_PARSED_CHARS = 100_000;
const SMOOTH_CHARS = 4_096;
const EAGER_SECTIONS = 3;
const SENTENCE_CHARS = 24;

const COMPONENTS: Components = {
  a: TextLink,
  code: ({ node, children }) => {
    const tex = node?.properties.dataMath;
    return typeof tex === "string" ? <Formula tex={tex}>{children}</Formula> : <InlineCode>{children}</InlineCode>;
  },
  // The only input that Markdown makes is a task's checkbox.
  input: ({ checked }) => {
    const Icon = checked ? SquareCheck : Square;
    return (
      <Icon
        role="img"
        aria-label={checked ? "Done" : "To do"}
        className={`task-mark ${checked ? "text-ok" : "text-muted"}`}
      />
    );
  },
  img: MarkdownImage,
  table: ({ children }) => (
    <Scrollable as="figure" className="scroll-hint-x">
      <table>{children}</table>
    </Scrollable>
  ),
  // A table scrolls sideways before it squeezes a sentence to a word on each line.
  td: ({ node, style, children }) => {
    const { start, end } = node?.position ?? {};
    const isSentence = (end?.column ?? 0) - (start?.column ?? 0) > SENTENCE_CHARS;
    return (
      <td style={style} className={isSentence ? "min-w-44" : "whitespace-nowrap"}>
        {children}
      </td>
    );
  },
  pre: ({ node }) => {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    const language = /language-([^,]+)/.exec(String(code.properties.className))?.[1];
    return <FencedBlock code={text.replace(/\n$/, "")} language={language} />;
  },
};

/** `TextLink` and `MarkdownImage` decide where an address may lead. */
function keptAddress(url: string): string {
  return url;
}

/** The parser's first run costs several later ones, so it is best spent while the page waits. */
export function warmUpMarkdown(): void {
  ReactMarkdown({ children: "Text with *a* `mark`\n\n1. and a [link](to)", remarkPlugins: PLUGINS });
}

/** Only a block that is still growing has `closeMarks`. */
const Block = memo(({ text, closeMarks }: { text: string; closeMarks?(text: string): string }) => {
  if (text.length > MOST_PARSED_CHARS) {
    return (
      <div className={`whitespace-pre-wrap ${text.startsWith("```") ? "code" : ""}`}>
        <LongText text={text} />
      </div>
    );
  }
  return (
    <Growing value={!!closeMarks}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={keptAddress}>
        {closeMarks ? closeMarks(fenceMath(steadyPart(text))) : fenceMath(text)}
      </ReactMarkdown>
    </Growing>
  );
});

/** A long block grows in steps, so that parsing it again and again costs a fixed multiple of parsing it once. */
function inSteps(block: string): string {
  if (block.length < SMOOTH_CHARS) return block;
  const step = 2 ** Math.floor(Math.log2(block.length) - 6);
  return block.slice(0, block.length - (block.length % step));
}

const Section = memo(({ blocks, growing, eager }: { blocks: string[]; growing: boolean; eager: boolean }) => {
  const closeMarks = useStore(markCloser);
  return (
    <Deferred
      text={blocks.join("")}
      eager={eager}
      className="prose not-first:mt-2.5 not-first:has-[>:is(h1,h2,h3,h4):first-child]:mt-5"
    >
      {blocks.map((block, index) => {
        const last = growing && index === blocks.length - 1;
        return <Block key={index} text={last ? inSteps(block) : block} closeMarks={last ? closeMarks : undefined} />;
      })}
    </Deferred>
  );
});

/** HTML in the text stays text. While it streams, marks that are still open are closed, so that nothing flickers. */
export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }) {
  // This is only a cache: the sections depend on the text alone.
  const [cache] = useState(() => ({ split: splitSections(text) }));
  if (cache.split.text !== text) cache.split = splitSections(text, cache.split);
  const { sections } = cache.split;
  return (
    <div className="wrap-anywhere">
      {sections.map((blocks, index) => (
        <Section
          key={index}
          blocks={blocks}
          growing={streaming && index === sections.length - 1}
          eager={index === 0 || index >= sections.length - EAGER_SECTIONS}
        />
      ))}
    </div>
  );
}
