import { useEffect, useState } from "react";
import type { Span } from "./spans.tsx";

const MOST_CHARS = 20_000;
const PAUSE_MS = 80;

/** Colours the code as of its last pause in growing. It gives nothing at first, or for an unknown language. */
export function useColours(code: string, language: string | undefined): Span[][] {
  const [lines, setLines] = useState<Span[][]>([]);
  useEffect(() => {
    if (!language || code.length > MOST_CHARS) return;
    const timer = setTimeout(() => {
      import("./highlight.ts").then(({ highlight }) => highlight(code, language)).then(setLines, () => setLines([]));
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [code, language]);
  return lines;
}
