import { hunkPatches, type Line, numberedLines } from "./lines.ts";

/** Git shows this many unchanged lines around a change. */
const CONTEXT = 3;

/**
 * Returns a patch's lines with a `gap` before each hunk, and one at the end if the file may go on. `revealed` says how
 * many more lines to show on each side of a gap, and `file` holds all the lines of the new version.
 */
export function withContext(patch: string, revealed: Map<number, number>, file?: Line[]): Line[] {
  const parts: Line[][] = [];
  let next = { number: 1, oldNumber: 1 };
  const hunks = hunkPatches(patch);
  for (let index = 0; hunks.length && index <= hunks.length; index++) {
    const hunk = hunks[index];
    const [, old, oldCount = 1, first, count = 1] = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(hunk ?? "") ?? [];
    const mayGoOn = parts
      .at(-1)
      ?.slice(-CONTEXT)
      .every(({ kind }) => kind === "same");
    const end = hunk ? Number(first) : file ? file.length + 1 : mayGoOn ? Number.POSITIVE_INFINITY : 0;
    const size = Math.max(0, end - next.number);
    const wanted = file && end <= file.length + 1 ? (revealed.get(index) ?? 0) : 0;
    const above = index ? Math.min(wanted, size) : 0;
    const below = hunk ? Math.min(wanted, size - above) : 0;
    const shift = next.oldNumber - next.number;
    const take = (from: number, length: number) =>
      (length ? (file ?? []).slice(from - 1, from - 1 + length) : []).map((line, at) => ({
        ...line,
        oldNumber: from + at + shift,
      }));
    const hidden = size - above - below;
    const gap: Line[] = hunk || hidden ? [{ kind: "gap", text: "", gap: { index, hidden } }] : [];
    parts.push(take(next.number, above), gap, take(end - below, below), numberedLines(hunk ?? ""));
    next = { number: Number(first) + Number(count), oldNumber: Number(old) + Number(oldCount) };
  }
  return parts.flat();
}
