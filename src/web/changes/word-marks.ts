import { diffArrays } from "diff";
import type { Mark } from "../text/diff-view.tsx";

/** Past these, finding the words would cost more than it tells. */
const LONGEST_LINE = 1_000;
const MOST_EDITS = 60;
/** Lines that share less than this are different lines, and marks would only be noise. */
const LEAST_SHARED = 0.25;

const wordsOf = (text: string) => text.match(/[\p{L}\p{N}\p{M}_]+|\s+|./gsu) ?? [];

/** Returns the stretches of `text` that its counterpart on the other side of a diff lacks. */
export function wordMarks(text: string, counterpart: string | undefined): Mark[] {
  if (counterpart === undefined || Math.max(text.length, counterpart.length) > LONGEST_LINE) return [];
  const marks: Mark[] = [];
  let at = 0;
  let shared = 0;
  for (const part of diffArrays(wordsOf(counterpart), wordsOf(text), { maxEditLength: MOST_EDITS }) ?? []) {
    if (part.removed) continue;
    const words = part.value.join("");
    const last = marks.at(-1);
    if (!part.added) shared += words.trim().length;
    else if (last && !text.slice(last[1], at).trim()) last[1] = at + words.length;
    else marks.push([at, at + words.length]);
    at += words.length;
  }
  return shared >= LEAST_SHARED * Math.min(text.trim().length, counterpart.trim().length) ? marks : [];
}
