import type { DatedItem } from "../../../protocol/item.ts";
import type { TranscriptBatch } from "../../agent.ts";
import { type Line, linesOf, recordOf } from "../../lines.ts";
import type { Transcript } from "./files.ts";
import { Rows } from "./rows.ts";
import { Sidechains } from "./subagents.ts";
import { lineage, Tree } from "./tree.ts";

const BATCH_ITEMS = 200;
const BATCH_BYTES = 1_000_000;
/** Showing the rows takes about this many times as long as finding the live branch. */
const SECOND_PASS_WEIGHT = 9;

/** A piece holds the rows of one record, and its size. */
type ReadPiece = { items: DatedItem[]; bytes: number };

/** Reads in two passes, so that only the tree is held: the first finds the live branch, and the second shows it. */
export async function* readTranscript(
  { file, size }: Transcript,
  cwd: string,
  since: string | null,
): AsyncGenerator<TranscriptBatch> {
  const from = await offsetAfter(file, since);
  const progress = (surveyed: number, shown: number) => ({
    done: Math.floor((surveyed - from + (shown - from) * SECOND_PASS_WEIGHT) / (1 + SECOND_PASS_WEIGHT)),
    total: Math.max(0, size - from),
  });
  let cursor = from ? (since ?? "") : "";

  const tree = new Tree(from === 0);
  const sidechains = new Sidechains(file);
  let reported = from;
  for await (const line of linesOf(file, from, size)) {
    const record = recordOf(line);
    tree.add(record, line.start);
    sidechains.survey(record, line);
    if (line.start - reported < BATCH_BYTES) continue;
    reported = line.start;
    yield { items: [], cursor, ...progress(reported, from) };
  }
  const root = [...lineage(tree.leaf)].at(-1);
  // A terminal has gone back to before the cursor, and only the whole transcript shows where to.
  if (from && root && !cursor.endsWith(`:${tree.outsideParents.get(root)}`)) {
    return yield* readTranscript({ file, size }, cwd, null);
  }
  if (tree.last) cursor = `${tree.last.start}:${tree.last.uuid}`;

  const live = tree.liveStarts();
  const rows = new Rows(cwd);
  let items: DatedItem[] = [];
  let bytes = 0;
  for await (const line of linesOf(file, from, size)) {
    if (!live.has(line.start)) continue;
    for await (const step of withSubagents(rows, line, sidechains, cwd)) {
      for (const item of step.items) {
        if (items.at(-1)?.id === item.id) items.pop();
        items.push(item.kind === "tool" && item.status === "running" ? { ...item, status: "interrupted" } : item);
      }
      bytes += step.bytes;
      if (items.length < BATCH_ITEMS && bytes < BATCH_BYTES) continue;
      yield { items, cursor, ...progress(size, line.start) };
      items = [];
      bytes = 0;
    }
  }
  const { total } = progress(size, size);
  yield { items, cursor, done: total, total };
}

/** A cursor names a record and its offset. If the file has been rewritten, they disagree, and all of it is read. */
export async function offsetAfter(file: string, cursor: string | null): Promise<number> {
  const [, start, uuid] = /^(\d+):(.+)$/.exec(cursor ?? "") ?? [];
  if (!uuid) return 0;
  for await (const line of linesOf(file, Number(start))) {
    return recordOf(line).uuid === uuid ? line.start + line.bytes.length : 0;
  }
  return 0;
}

/** Yields the rows of a record, and then those of the subagents that it starts. */
async function* withSubagents(rows: Rows, line: Line, sidechains: Sidechains, cwd: string): AsyncGenerator<ReadPiece> {
  const items = rows.from(recordOf(line));
  yield { items, bytes: line.bytes.length };
  for (const item of items) {
    if (item.kind !== "tool" || item.category !== "subagent") continue;
    const own = new Rows(cwd, item.id);
    for await (const step of sidechains.linesOf(item.id)) yield* withSubagents(own, step, sidechains, cwd);
  }
}
