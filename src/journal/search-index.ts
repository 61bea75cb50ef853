import type { ItemBody } from "../protocol/item.ts";
import type { Database } from "./database.ts";
import { indexed, searchableParts, searchableText } from "./search-text.ts";

/** One step takes a few milliseconds. */
const STEP_CHARS = 32_000;
/** A search reads all unindexed items. Past this much, commits index their own items, which slows their writer down. */
const MAX_BACKLOG_CHARS = 2_000_000;
/** Fetching an item adds this much to the cost of reading it. */
const ROW_CHARS = 1_000;

export type Written = { row: number; item: ItemBody };

/** Writes the index that `Search` reads. */
export class SearchIndex {
  /** This is called inside the transaction that left work for `step`. */
  onWaiting = () => {};
  readonly #db: Database;
  /** This counts from when the backlog was last empty. */
  #backlogChars = 0;

  constructor(db: Database) {
    this.#db = db;
  }

  /**
   * Call this inside a transaction. It uses one statement, because the index writes a segment for each and then has to
   * merge them.
   */
  add(written: Written[]): void {
    const entries = written.flatMap(({ row, item }) => {
      const text = searchableText(item);
      return text ? [[row, indexed(` ${text} `)]] : [];
    });
    if (!entries.length) return;
    const sql = "INSERT OR REPLACE INTO search (rowid, text) SELECT value ->> 0, value ->> 1 FROM json_each(?)";
    this.#db.run(sql, JSON.stringify(entries));
  }

  /** Call this inside a transaction. It only notes the rows, which is quick and lets a crash lose none. */
  addLater(written: Written[]): void {
    if (this.#backlogChars > MAX_BACKLOG_CHARS) {
      this.add(written);
      this.onWaiting();
      return;
    }
    for (const { row, item } of written) {
      const chars = searchableParts(item).reduce((sum, part) => sum + (part?.length ?? 0), 0);
      if (!chars) continue;
      this.#db.run("INSERT OR IGNORE INTO unindexed VALUES (?)", row);
      this.#backlogChars += chars + ROW_CHARS;
      this.onWaiting();
    }
  }

  /** Indexes part of the backlog in a commit of its own. Returns false if there was no backlog. */
  step(): boolean {
    const written: Written[] = [];
    let last = 0;
    for (let chars = 0; chars < STEP_CHARS; ) {
      const next = this.#db.get<{ row: number; body: string }>(
        "SELECT row, body FROM unindexed CROSS JOIN items USING (row) WHERE row > ? ORDER BY row LIMIT 1",
        last,
      );
      if (!next) break;
      written.push({ row: next.row, item: JSON.parse(next.body) });
      last = next.row;
      chars += next.body.length;
    }
    if (!written.length) {
      this.#backlogChars = 0;
      return false;
    }
    this.#db.transaction(() => {
      this.add(written);
      this.#db.run("DELETE FROM unindexed WHERE row <= ?", last);
    }, false);
    return true;
  }

  remove(row: number): void {
    this.#db.run("DELETE FROM search WHERE rowid = ?", row);
  }

  /**
   * Call this inside a transaction. A removed row stays in the index until its segment is rewritten, so this merges
   * them all, from the start.
   */
  beginCompacting(): void {
    // Row 0 is no item. Without a new segment, SQLite would go on with a merge that has already copied the removed rows.
    this.#db.run("INSERT OR REPLACE INTO search (rowid, text) VALUES (0, '   ')");
    this.#db.run("INSERT INTO search (search, rank) VALUES ('merge', -200)");
  }

  /**
   * Continues that merge, whatever is written meanwhile, and returns false when it has ended. Call this inside a
   * transaction.
   */
  compact(): boolean {
    const changes = () => this.#db.get<{ count: number }>("SELECT total_changes() AS count")?.count ?? 0;
    const before = changes();
    this.#db.run("INSERT INTO search (search, rank) VALUES ('merge', 200)");
    return changes() - before > 1;
  }
}
