import { pinOf } from "../core/chat/plans.ts";
import { ledgerEntries, type Witness, withLaterMode } from "../core/ledger.ts";
import type { PinnedPlan } from "../protocol/chat.ts";
import { type Item, requestItemId } from "../protocol/item.ts";
import type { LedgerPage } from "../protocol/ledger.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Mode } from "../protocol/mode.ts";
import type { Database } from "./database.ts";

const BULK = "'$.output', '$.input', '$.diffs', '$.request.input', '$.request.diffs', '$.request.plan'";
const LISTED = "kind IN ('tool', 'request', 'notice')";

type Row = { row: number; at: number; abandoned: string; body: string; facts: string | null };

/**
 * Records why each call ran. Answers and changes are items already, so it adds only what was seen as a call happened.
 */
export class Ledger {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /**
   * Call this inside a transaction. It records only calls that begin now, which are those written with the time `at`.
   */
  record(chat: string, item: Item, at: number, witness: Witness | undefined): void {
    if (!witness || item.at !== at || (item.kind !== "tool" && item.kind !== "request")) return;
    this.#db.run(
      "INSERT OR IGNORE INTO witnessed SELECT row, ?3 FROM items WHERE chat = ?1 AND id = ?2",
      ...[chat, item.id, JSON.stringify(witness)],
    );
  }

  /** Notes the agent's new mode on every running call. Call this inside a transaction. */
  modeChanged(chat: string, mode: Mode): void {
    const rows = this.#db.all<{ row: number; facts: string }>(
      "SELECT row, facts FROM items INDEXED BY items_unfinished JOIN witnessed USING (row) WHERE chat = ? AND unfinished",
      chat,
    );
    for (const { row, facts } of rows) {
      const later = JSON.stringify(withLaterMode(JSON.parse(facts), mode));
      this.#db.run("UPDATE witnessed SET facts = ? WHERE row = ?", later, row);
    }
  }

  /** Call this inside a transaction. A fork's items have the ids of their originals. */
  inherit(fork: string, source: string): void {
    this.#db.run(
      `INSERT OR IGNORE INTO witnessed SELECT copy.row, facts FROM items AS original INDEXED BY items_ledger
       JOIN witnessed USING (row) JOIN items AS copy ON copy.chat = ?1 AND copy.id = original.id
       WHERE original.chat = ?2 AND original.${LISTED}`,
      ...[fork, source],
    );
  }

  /** Returns entries in the order that they were written, including abandoned ones. */
  page(chat: string, before = Number.MAX_SAFE_INTEGER): LedgerPage {
    const rows = this.#db.all<Row>(
      `SELECT row, at, abandoned, json_remove(body, ${BULK}) AS body, facts
       FROM items INDEXED BY items_ledger LEFT JOIN witnessed USING (row)
       WHERE chat = ? AND ${LISTED} AND row < ? ORDER BY row DESC LIMIT ${LIMITS.pageItems + 1}`,
      ...[chat, before],
    );
    const page: LedgerPage = { entries: [], older: null };
    let bytes = 0;
    for (const [index, { at, abandoned, body, facts }] of rows.entries()) {
      if (index === LIMITS.pageItems || bytes > LIMITS.pageBytes)
        return { ...page, older: rows[index - 1]?.row ?? null };
      const item: Item = { ...JSON.parse(body), at };
      const witness = facts ? JSON.parse(facts) : undefined;
      const entries = ledgerEntries({ item, witness, other: this.#other(chat, item), abandoned: abandoned !== "" });
      page.entries.unshift(...entries);
      bytes += Buffer.byteLength(JSON.stringify(entries));
    }
    return page;
  }

  /** Returns the last plan that was approved on the timeline before a position. */
  approvedPlan(chat: string, before: number): PinnedPlan | undefined {
    const row = this.#db.get<Row>(
      `SELECT body FROM items WHERE chat = ? AND abandoned = '' AND position < ? AND kind = 'request'
         AND body ->> '$.request.kind' = 'plan' AND body ->> '$.outcome.answer.type' = 'allow'
       ORDER BY position DESC LIMIT 1`,
      ...[chat, before],
    );
    return row && pinOf(JSON.parse(row.body));
  }

  #other(chat: string, item: Item): Item | undefined {
    if (item.kind !== "tool" && item.kind !== "request") return undefined;
    const id = item.kind === "tool" ? requestItemId(item.id) : item.request.id;
    const row = this.#db.get<Row>(
      `SELECT json_remove(body, ${BULK}) AS body FROM items WHERE chat = ? AND id = ?`,
      chat,
      id,
    );
    return row && JSON.parse(row.body);
  }
}
