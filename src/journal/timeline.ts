import type { Rearrangement } from "../core/chat/transition.ts";
import type { Page } from "../protocol/chat.ts";
import { type DatedItem, type Item, type ItemBody, requestItemId, type UserBody } from "../protocol/item.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Outcome } from "../protocol/request.ts";
import { clip } from "./clip.ts";
import type { Database } from "./database.ts";
import type { SearchIndex } from "./search-index.ts";

const SLICE_CHARS = 256_000;
/** A rewind ends with its notice, so the highest position is always on the timeline. */
const NEXT_POSITION = "(SELECT coalesce(max(position), 0) + 1 FROM items WHERE chat = ?1 AND abandoned = '')";
const TURNS = `SELECT id, position FROM items INDEXED BY items_prompts
  WHERE chat = ? AND kind = 'user' AND abandoned = '' AND body -> 'steered' IS NULL AND body -> 'parent' IS NULL`;

type Turn = { id: string; position: number };
type ItemRow = { row: number; position: number; at: number; body: string };
type SizeRow = { position: number; bytes: number };

/** Stores the items of all chats. */
export class Timeline {
  readonly #db: Database;
  readonly #index: SearchIndex;

  constructor(db: Database, index: SearchIndex) {
    this.#db = db;
    this.#index = index;
  }

  /** A new id goes at the end, and a known one keeps its place. Call this inside a transaction. */
  write(chat: string, seq: number, dated: DatedItem[], indexing: "now" | "later"): Item[] {
    const written = dated.map(({ at, ...body }) => this.#writeOne(chat, seq, at, body));
    const finished = written.filter(({ item }) => !isUnfinished(item));
    if (indexing === "now") this.#index.add(finished);
    else this.#index.addLater(finished);
    return written.map(({ item }) => item);
  }

  #writeOne(chat: string, seq: number, now: number, whole: ItemBody): { row: number; item: Item } {
    const body = clip(whole);
    const stored = this.#db.get<Omit<ItemRow, "body">>(
      `INSERT INTO items (chat, id, position, seq, at, kind, unfinished, body)
       VALUES (?1, ?2, ${NEXT_POSITION}, ?3, ?4, ?5, ?6, ?7)
       ON CONFLICT (chat, id) DO UPDATE SET seq = ?3, kind = ?5, unfinished = ?6, body = ?7
       RETURNING row, position, at`,
      ...[chat, body.id, seq, now, body.kind, Number(isUnfinished(body)), JSON.stringify(body)],
    );
    if (!stored) throw new Error("SQLite returned no row for a written item.");
    const { row, ...placement } = stored;
    if (body.kind === "tool") this.#db.run("DELETE FROM item_slices WHERE row = ?", row);
    if (body !== whole) this.#writeSlices(row, JSON.stringify(whole));
    return { row, item: { ...body, ...placement } };
  }

  /** Call this inside a transaction. */
  rearrange(chat: string, change: Rearrangement): void {
    if (change.type === "moveToEnd") {
      this.#db.run(
        `UPDATE items SET position = ${NEXT_POSITION}, abandoned = '' WHERE chat = ?1 AND id = ?2`,
        chat,
        change.item,
      );
      return;
    }
    const positionOf = (id: string) => `(SELECT position FROM items WHERE chat = ?1 AND id = ${id})`;
    this.#db.run(
      `UPDATE items SET abandoned = ?3
       WHERE chat = ?1 AND abandoned = '' AND position >= ${positionOf("?2")} AND position < ${positionOf("?3")}
         AND NOT (kind = 'notice' AND body -> 'modeChange' IS NOT NULL)`,
      ...[chat, change.from, change.notice],
    );
  }

  /** Removes some of a chat's items, and returns false once none is left. Call this inside a transaction. */
  removeSome(chat: string): boolean {
    const rows = this.#db.all<{ row: number }>(
      "DELETE FROM items WHERE row IN (SELECT row FROM items WHERE chat = ? LIMIT 200) RETURNING row",
      chat,
    );
    for (const { row } of rows) this.#index.remove(row);
    return rows.length > 0;
  }

  #writeSlices(row: number, json: string): void {
    for (let start = 0, number = 0; start < json.length; number++) {
      // Half of a surrogate pair would not survive as UTF-8.
      const end = start + SLICE_CHARS + Number((json.codePointAt(start + SLICE_CHARS - 1) ?? 0) > 0xffff);
      this.#db.run("INSERT INTO item_slices VALUES (?, ?, ?)", row, number, json.slice(start, end));
      start = end;
    }
  }

  get(chat: string, id: string): Item | undefined {
    return this.#select("chat = ? AND id = ? AND abandoned = ''", chat, id)[0];
  }

  isJob(chat: string, id: string): boolean {
    const sql = "SELECT 1 FROM items WHERE chat = ? AND id = ? AND kind = 'notice' AND body ->> 'topic' = 'job'";
    return this.#db.get(sql, chat, id) !== undefined;
  }

  /** Returns the jobs of the commands that people ran in the chat, unless a fork or its source has them too. */
  ownCommandIds(chat: string): string[] {
    const sql = `SELECT id FROM items WHERE chat = ?1 AND kind = 'notice' AND body ->> '$.job.kind' = 'own'
      AND NOT EXISTS (SELECT 1 FROM chats JOIN items AS other ON other.chat = chats.id AND other.id = items.id
        WHERE chats.id != ?1)`;
    return this.#db.all<{ id: string }>(sql, chat).map(({ id }) => id);
  }

  userItem(chat: string, id: string): UserBody {
    const row = this.#db.get<ItemRow>("SELECT body FROM items WHERE chat = ? AND id = ? AND kind = 'user'", chat, id);
    if (!row) throw new Error(`The journal has no prompt ${id}.`);
    return JSON.parse(row.body);
  }

  outcome(chat: string, requestId: string): Outcome | undefined {
    const item = this.get(chat, requestItemId(requestId));
    return item?.kind === "request" ? item.outcome : undefined;
  }

  /** Abandoned items count too. */
  has(chat: string, id: string): boolean {
    return this.#db.get("SELECT 1 FROM items WHERE chat = ? AND id = ?", chat, id) !== undefined;
  }

  /** Tells whether a rewind has taken the item off the timeline. */
  isAbandoned(chat: string, id: string): boolean {
    return this.has(chat, id) && !this.get(chat, id);
  }

  /** Returns the prompts that began a turn, from a position on. */
  turnsFrom(chat: string, position: number): Turn[] {
    return this.#db.all(`${TURNS} AND position >= ? ORDER BY position`, chat, position);
  }

  lastTurn(chat: string): Turn | undefined {
    return this.#db.get(`${TURNS} ORDER BY position DESC LIMIT 1`, chat);
  }

  /** Yields the timeline before a position, latest first. It reads a page at a time. */
  *backwards(chat: string, from?: number): Generator<Item> {
    for (let before = from; ; ) {
      const { items, hasOlder } = this.page(chat, before);
      yield* items.toReversed();
      if (!hasOlder) return;
      before = items[0]?.position;
    }
  }

  /** Yields the timeline before a position, unclipped. Other work may run between two items. */
  *walk(chat: string, before: number, start = 0): Generator<Item> {
    for (let after = start; ; ) {
      const row = this.#db.get<ItemRow>(
        `SELECT row, position, at, body FROM items
         WHERE chat = ? AND abandoned = '' AND position > ? AND position < ? ORDER BY position LIMIT 1`,
        ...[chat, after, before],
      );
      if (!row) return;
      after = row.position;
      yield { ...this.#whole(row), position: row.position, at: row.at };
    }
  }

  last(chat: string, kind: Item["kind"]): Item | undefined {
    return this.#select("chat = ? AND abandoned = '' AND kind = ? ORDER BY position DESC LIMIT 1", chat, kind)[0];
  }

  /** Returns the agent's last words since the last prompt. A subagent's do not count. */
  lastReply(chat: string): string {
    const spoken = "kind IN ('user', 'assistant') AND body ->> 'parent' IS NULL AND body ->> 'text' != ''";
    const [item] = this.#select(`chat = ? AND abandoned = '' AND ${spoken} ORDER BY position DESC LIMIT 1`, chat);
    return item?.kind === "assistant" ? item.text : "";
  }

  /** Returns one slice of the whole item's JSON. */
  slice(chat: string, id: string, number: number): { slice: string; next: number | null } | undefined {
    const item = this.#db.get<ItemRow>("SELECT row, position, at, body FROM items WHERE chat = ? AND id = ?", chat, id);
    if (!item) return undefined;
    const [slice, next] = this.#db.all<{ slice: string }>(
      "SELECT slice FROM item_slices WHERE row = ? AND number >= ? ORDER BY number LIMIT 2",
      ...[item.row, number],
    );
    if (!slice) return number === 0 ? { slice: JSON.stringify(toItem(item)), next: null } : undefined;
    // The slices hold the body alone, so the first one gets the placement as its opening fields.
    const opening = `{"position":${item.position},"at":${item.at},`;
    return { slice: number === 0 ? opening + slice.slice.slice(1) : slice.slice, next: next ? number + 1 : null };
  }

  /** Returns the item whole, not clipped. */
  unfinished(chat: string): ItemBody[] {
    const rows = this.#db.all<ItemRow>(
      "SELECT row, body FROM items INDEXED BY items_unfinished WHERE chat = ? AND unfinished ORDER BY position",
      chat,
    );
    return rows.map((row) => this.#whole(row));
  }

  #whole({ row, body }: ItemRow): ItemBody {
    const slices = this.#db.all<{ slice: string }>("SELECT slice FROM item_slices WHERE row = ? ORDER BY number", row);
    return JSON.parse(slices.map(({ slice }) => slice).join("") || body);
  }

  /**
   * Returns the items just before a position, on the timeline or under a rewind notice. A page has at least one item,
   * however large.
   */
  page(chat: string, before = Number.MAX_SAFE_INTEGER, abandoned = ""): Page {
    const sizes = this.#db.all<SizeRow>(
      `SELECT position, octet_length(body) AS bytes FROM items
       WHERE chat = ? AND abandoned = ? AND position < ? ORDER BY position DESC LIMIT ${LIMITS.pageItems + 1}`,
      ...[chat, abandoned, before],
    );
    const count = countThatFit(sizes);
    const first = sizes[count - 1]?.position ?? before;
    const range = "chat = ? AND abandoned = ? AND position >= ? AND position < ? ORDER BY position";
    const items = this.#select(range, chat, abandoned, first, before);
    return { items, hasOlder: count < sizes.length };
  }

  /** Returns where the page that follows a position ends. */
  reachAfter(chat: string, after: number): { last: number; hasNewer: boolean } {
    const sizes = this.#db.all<SizeRow>(
      `SELECT position, octet_length(body) AS bytes FROM items
       WHERE chat = ? AND abandoned = '' AND position > ? ORDER BY position LIMIT ${LIMITS.pageItems + 1}`,
      ...[chat, after],
    );
    const count = countThatFit(sizes);
    return { last: sizes[count - 1]?.position ?? after, hasNewer: count < sizes.length };
  }

  /** Returns the items written after a commit, or nothing if they fill more than a page. */
  changedSince(chat: string, seq: number): Item[] | undefined {
    const sizes = this.#db.all<SizeRow>(
      `SELECT position, octet_length(body) AS bytes FROM items WHERE chat = ? AND seq > ? LIMIT ${LIMITS.pageItems + 1}`,
      ...[chat, seq],
    );
    if (countThatFit(sizes) < sizes.length) return undefined;
    return this.#select("chat = ? AND seq > ?", chat, seq).sort((a, b) => a.position - b.position);
  }

  #select(where: string, ...values: (string | number)[]): Item[] {
    return this.#db.all<ItemRow>(`SELECT position, at, body FROM items WHERE ${where}`, ...values).map(toItem);
  }
}

function toItem({ body, position, at }: ItemRow): Item {
  return { ...JSON.parse(body), position, at };
}

function countThatFit(sizes: SizeRow[]): number {
  let total = 0;
  const over = sizes.findIndex(({ bytes }, index) => {
    total += bytes;
    return index > 0 && (index >= LIMITS.pageItems || total > LIMITS.pageBytes);
  });
  return over < 0 ? sizes.length : over;
}

function isUnfinished(item: ItemBody): boolean {
  return item.kind === "tool" ? item.status === "running" : "streaming" in item && item.streaming === true;
}
