import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { DatedItem } from "../../../protocol/item.ts";
import { type TranscriptBatch, TranscriptGone } from "../../agent.ts";
import { readSettings } from "../settings.ts";
import type { Transcript } from "./files.ts";
import { linesOf, recordOf } from "./lines.ts";
import { Rows } from "./rows.ts";
import { lineage, Tree } from "./tree.ts";

const BATCH_ITEMS = 200;
const BATCH_BYTES = 1_000_000;
/** Showing the rows takes about this many times as long as finding the live branch. */
const SECOND_PASS_WEIGHT = 9;

/** The rows of one record, and its size. */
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
  let reported = from;
  for await (const line of linesOf(file, from, size)) {
    tree.add(recordOf(line), line.start);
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
  const subagents = new Subagents(file, cwd);
  let items: DatedItem[] = [];
  let bytes = 0;
  for await (const line of linesOf(file, from, size)) {
    if (!live.has(line.start)) continue;
    for await (const step of subagents.expand({ items: rows.from(recordOf(line)), bytes: line.bytes.length })) {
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

/** Each subagent has a transcript of its own, beside a note of the call that started it. */
class Subagents {
  readonly #file: string;
  readonly #cwd: string;
  #unread: Map<unknown, string> | undefined;

  constructor(file: string, cwd: string) {
    this.#file = file;
    this.#cwd = cwd;
  }

  /** Yields a step, then those of the subagents that it starts. */
  async *expand(step: ReadPiece): AsyncGenerator<ReadPiece> {
    yield step;
    for (const item of step.items) {
      if (item.kind !== "tool" || item.category !== "subagent") continue;
      this.#unread ??= await subagentFiles(this.#file);
      const file = this.#unread.get(item.id);
      this.#unread.delete(item.id);
      if (file) yield* this.#read(file, item.id);
    }
  }

  async *#read(file: string, parent: string): AsyncGenerator<ReadPiece> {
    const rows = new Rows(this.#cwd, parent);
    try {
      for await (const line of linesOf(file)) {
        yield* this.expand({ items: rows.from(recordOf(line)), bytes: line.bytes.length });
      }
    } catch (error) {
      // The call's own row still holds the subagent's report.
      if (!(error instanceof TranscriptGone)) throw error;
    }
  }
}

/** Returns the transcripts of a session's subagents, by the call that started each. */
export async function subagentFiles(transcript: string): Promise<Map<unknown, string>> {
  const folder = join(transcript.replace(/\.jsonl$/, ""), "subagents");
  const files = new Map<unknown, string>();
  for (const name of await readdir(folder).catch(() => [])) {
    if (!name.endsWith(".meta.json")) continue;
    const note = join(folder, name);
    files.set((await readSettings(note)).toolUseId, note.replace(/meta\.json$/, "jsonl"));
  }
  return files;
}
