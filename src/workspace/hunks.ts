/** These count lines from 0, and `end` is past the last one. */
type Range = { start: number; end: number };

export type Hunk = { before: Range; after: Range };

export function hunksOf(patch: string): Hunk[] {
  // The `m` flag would also take a lone CR within a line for the start of another.
  return [...patch.matchAll(/(?:^|\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map((header) => ({
    before: rangeOf(header[1], header[2]),
    after: rangeOf(header[3], header[4]),
  }));
}

/** An empty range names the line before it. */
function rangeOf(first = "", count = "1"): Range {
  const start = Number(first) - (Number(count) ? 1 : 0);
  return { start, end: start + Number(count) };
}

/** Returns `before` with these hunks' lines taken from `after`, byte for byte. */
export function applyHunks(before: Buffer, after: Buffer, hunks: Hunk[]): Buffer {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const parts: string[][] = [];
  let next = 0;
  for (const hunk of hunks) {
    parts.push(old.slice(next, hunk.before.start), fresh.slice(hunk.after.start, hunk.after.end));
    next = hunk.before.end;
  }
  return Buffer.from([...parts, old.slice(next)].flat().join(""), "latin1");
}

function linesOf(bytes: Buffer): string[] {
  return bytes.toString("latin1").split(/(?<=\n)/);
}
