import { alarmsOf } from "../core/chat/alarms.ts";
import type { ChatState } from "../core/chat/state.ts";
import type { Database } from "./database.ts";

/** Whatever is due later has a row here, which is written in the same transaction as the state that it follows from. */
export class Alarms {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  write(state: ChatState): void {
    this.#db.run("DELETE FROM alarms WHERE chat = ?", state.id);
    for (const [kind, at] of Object.entries(alarmsOf(state))) {
      if (at !== undefined) this.#db.run("INSERT INTO alarms VALUES (?, ?, ?)", state.id, kind, Math.ceil(at));
    }
  }

  /** Returns the earliest time, and whether any chat with an alarm has a process or a terminal. */
  next(): { at: number; anyAwake: boolean } | undefined {
    const sql = `SELECT min(at) AS at, max(active) AS active FROM (
      SELECT at, active FROM alarms JOIN chats ON chats.id = alarms.chat UNION ALL SELECT next, 0 FROM schedules
    )`;
    const row = this.#db.get<{ at: number | null; active: number }>(sql);
    return row?.at == null ? undefined : { at: row.at, anyAwake: row.active === 1 };
  }

  dueSchedules(now: number): string[] {
    return this.#db.all<{ id: string }>("SELECT id FROM schedules WHERE next <= ?", now).map(({ id }) => id);
  }

  dueChats(now: number): string[] {
    const rows = this.#db.all<{ chat: string }>("SELECT DISTINCT chat FROM alarms WHERE at <= ?", now);
    return rows.map(({ chat }) => chat);
  }
}
