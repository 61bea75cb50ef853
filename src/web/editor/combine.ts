import { diffArrays } from "diff";

/** Comparing stops past this many changed lines, so that the page stays responsive. */
export const MOST_EDITS = 1_000;

/** The lines of the base from `from` up to `to` become `lines`. */
type Edit = { from: number; to: number; lines: string[] };

/** Returns `base` with the changes of both texts, or nothing if they touch the same lines or adjacent ones. */
export function combine(base: string, mine: string, theirs: string): string | undefined {
  const lines = base.split("\n");
  const [own, other] = [editsOf(lines, mine), editsOf(lines, theirs)];
  if (!own || !other) return undefined;
  const distinct = new Map([...own, ...other].map((edit) => [JSON.stringify(edit), edit]));
  const parts: string[][] = [];
  let at = 0;
  for (const edit of [...distinct.values()].sort((a, b) => a.from - b.from)) {
    if (parts.length && edit.from <= at) return undefined;
    parts.push(lines.slice(at, edit.from), edit.lines);
    at = edit.to;
  }
  return [...parts, lines.slice(at)].flat().join("\n");
}

function editsOf(base: string[], text: string): Edit[] | undefined {
  const parts = diffArrays(base, text.split("\n"), { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if ((added || removed) && edits.at(-1)?.to !== at) edits.push({ from: at, to: at, lines: [] });
    const edit = edits.at(-1);
    if (!added) at += value.length;
    if (edit && added) edit.lines = value;
    if (edit && removed) edit.to = at;
  }
  return edits;
}
