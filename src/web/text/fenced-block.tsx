import { createContext, use } from "react";
import { CodeBlock } from "./code-block.tsx";
import { Formula } from "./math.tsx";
import { optionalModule } from "./optional-module.ts";

/** This is true within a block of Markdown that is still arriving. */
export const Growing = createContext(false);

const useDiagrams = optionalModule(() => import("./diagram.tsx"));

/** Draws what is between fences: a formula, a finished diagram, or else code. */
export function FencedBlock({ code, language }: { code: string; language?: string }) {
  const isDiagram = !use(Growing) && language === "mermaid";
  const loaded = useDiagrams(isDiagram);
  if (isDiagram && loaded) return <loaded.default source={code} />;
  const text = <CodeBlock code={code} language={language} />;
  if (language !== "math") return text;
  return (
    <Formula tex={code} block>
      {text}
    </Formula>
  );
}
