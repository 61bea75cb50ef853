import { Code } from "lucide-react";
import { useEffect, useState, useSyncExternalStore } from "react";
import { theme } from "../settings/theme.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { CodeBlock } from "./code-block.tsx";
import { type Drawing, drawDiagram } from "./draw-diagram.ts";
import { Scrollable } from "./scrollable.tsx";

/** A wide diagram shrinks no further than this, and then scrolls. */
const SMALLEST_SCALE = 0.7;
const MOST_KEPT = 50;

/** A row that scrolls back into view gets its height at once from these. */
const drawings = new Map<string, Drawing>();
const systemDark = matchMedia("(prefers-color-scheme: dark)");

function onSystemTheme(listener: () => void): () => void {
  systemDark.addEventListener("change", listener);
  return () => systemDark.removeEventListener("change", listener);
}

function useDark(): boolean {
  const chosen = useSyncExternalStore(theme.subscribe, theme.get);
  const system = useSyncExternalStore(onSystemTheme, () => systemDark.matches);
  return chosen ? chosen === "dark" : system;
}

/** Draws a Mermaid diagram. Its text shows meanwhile, on request, and if it can't be drawn. */
export default function Diagram({ source }: { source: string }) {
  const dark = useDark();
  const key = `${dark} ${source}`;
  const [drawing, setDrawing] = useState<Drawing | "failed" | undefined>(drawings.get(key));
  const [showsText, setShowsText] = useState(false);
  useEffect(() => {
    const kept = drawings.get(key);
    if (kept) return setDrawing(kept);
    drawDiagram(source, dark).then(
      (drawn) => {
        if (drawings.size >= MOST_KEPT) drawings.clear();
        drawings.set(key, drawn);
        setDrawing(drawn);
      },
      () => setDrawing("failed"),
    );
  }, [key]);

  if (typeof drawing !== "object") {
    return <CodeBlock code={source} caption={drawing && "This diagram could not be drawn."} />;
  }
  const { url, width, height } = drawing;
  return (
    <figure className="well">
      <figcaption className="flex items-center border-b border-line pr-1 pl-3 text-xs text-muted">
        <span className="flex-1">Diagram</span>
        <Button
          look="quiet"
          square
          aria-label="Show as text"
          aria-pressed={showsText}
          onClick={() => setShowsText(!showsText)}
        >
          <Code className={`size-3.5 ${showsText ? "text-accent" : ""}`} />
        </Button>
        <CopyButton text={source} />
      </figcaption>
      <Scrollable className="scroll-hint-x p-3">
        {showsText ? (
          <pre className="code">{source}</pre>
        ) : (
          <img
            src={url}
            alt={`Diagram: ${source}`}
            className="mx-auto rounded"
            style={{ width, minWidth: width * SMALLEST_SCALE, aspectRatio: width / height }}
          />
        )}
      </Scrollable>
    </figure>
  );
}
