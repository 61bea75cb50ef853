import { isUtf8 } from "node:buffer";
import { diffArrays } from "diff";
import { Refusal } from "../protocol/refusal.ts";

const BOM = "\ufeff";
const LINE_END = /\r\n?|\n/g;
/** Past this many changed lines, a file with mixed line ends has its lines paired more roughly. */
const MOST_EDITS = 1_000;

type Line = { text: string; end: string };

/** Returns a file's text as an editor holds it: with no byte order mark, and `\n` for every line end. */
export function decodeText(bytes: Buffer, path: string): string {
  const problem = !isUtf8(bytes) ? "is not UTF-8 text" : bytes.includes(0) && "holds NUL bytes";
  if (problem) throw new Refusal("invalid", `${path} ${problem}, so it can't be edited here.`);
  return new TextDecoder().decode(bytes).replace(LINE_END, "\n");
}

/** Returns the bytes for an edit of `original`. Each line keeps its end, and a new one gets its neighbour's. */
export function encodeLike(original: Buffer, edited: string): Buffer {
  if (/[\0\p{Surrogate}]/u.test(edited))
    throw new Refusal("invalid", "The text holds a NUL or half of a character, which a text file can't.");
  const before = original.toString();
  const bom = before.startsWith(BOM) ? BOM : "";
  const [end = "\n", other] = new Set(before.match(LINE_END));
  const text = other ? withMixedEnds(linesOf(before.slice(bom.length)), edited) : edited.replace(LINE_END, end);
  return Buffer.from(bom + text);
}

function linesOf(text: string): Line[] {
  const ends = text.match(LINE_END) ?? [];
  return text.split(LINE_END).map((line, index) => ({ text: line, end: ends[index] ?? "" }));
}

function withMixedEnds(before: Line[], edited: string): string {
  const after = edited.split(LINE_END);
  const sources = sourcesOf(before, after);
  let end = before[0]?.end;
  const lines = after.map((text, index) => {
    const followsReturn = index > 0 && end === "\r";
    end = sources[index]?.end || end;
    // After a lone carriage return, an empty line's line feed would read as the same line end.
    if (followsReturn && !text && end === "\n") end = "\r";
    return index < after.length - 1 ? text + end : text;
  });
  return lines.join("");
}

/** Finds, for each line of `after`, the line that it was or that it replaces. */
function sourcesOf(before: Line[], after: string[]): (Line | undefined)[] {
  const texts = before.map(({ text }) => text);
  const parts = diffArrays(texts, after, { maxEditLength: MOST_EDITS });
  if (!parts) return roughSourcesOf(before, after);
  let at = 0;
  let replaced: Line[] = [];
  return parts.flatMap(({ added, removed, value }) => {
    if (added) return value.map((_text, index) => replaced[index]);
    const lines = before.slice(at, at + value.length);
    at += value.length;
    replaced = removed ? lines : [];
    return removed ? [] : lines;
  });
}

function roughSourcesOf(before: Line[], after: string[]): (Line | undefined)[] {
  // This is what replacing a word everywhere leaves.
  if (before.length === after.length) return before;
  const unused = new Map<string, Line[]>();
  for (const line of before.toReversed()) {
    const same = unused.get(line.text) ?? [];
    same.push(line);
    unused.set(line.text, same);
  }
  return after.map((text) => unused.get(text)?.pop());
}
