import type { Span } from "./spans.tsx";

// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
const ESCAPE = /\x1b(?:\[([0-?]*)[ -/]*([@-~])|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

/** The eight terminal colours come in shades that can be read in both themes. */
const COLOURS = [
  "var(--color-muted)",
  "var(--color-danger)",
  "var(--color-ok)",
  "var(--color-warn)",
  "var(--color-accent)",
  "light-dark(#8f3bb8, #d7a1f9)",
  "light-dark(#0b7285, #66d2e0)",
  "var(--color-ink)",
];

/** Keeps a command's colours and bold, and drops every other escape sequence. */
export function ansiSpans(output: string): Span[] {
  const spans: Span[] = [];
  let style: Span["style"] = {};
  let from = 0;
  for (const match of output.matchAll(ESCAPE)) {
    spans.push({ text: output.slice(from, match.index), style });
    from = match.index + match[0].length;
    if (match[2] === "m") style = restyle(style, (match[1] ?? "").split(";").map(Number));
  }
  return [...spans, { text: output.slice(from), style }].filter((span) => span.text);
}

function restyle(before: Span["style"], codes: number[]): Span["style"] {
  let style = { ...before };
  for (let index = 0; index < codes.length; index++) {
    const code = codes[index] ?? 0;
    if (code === 0) style = {};
    else if (code === 1 || code === 22) style.fontWeight = code === 1 ? 600 : undefined;
    else if (code === 38 || code === 48) index += codes[index + 1] === 5 ? 2 : 4;
    else if ((code >= 30 && code <= 39) || (code >= 90 && code <= 97)) style.color = COLOURS[code % 10];
  }
  return style;
}
