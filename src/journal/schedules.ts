import type { ParsedParams } from "../protocol/methods.ts";
import type { Mode } from "../protocol/mode.ts";
import type { Actor } from "../protocol/request.ts";
import type { ScheduleRun } from "../protocol/schedule.ts";
import type { AttachmentOwners } from "./attachment-owners.ts";
import type { Database } from "./database.ts";

export type StoredSchedule = {
  id: string;
  /** The client's key of the command that added it. */
  key?: string;
  cron: string;
  timeZone: string;
  newChat: ParsedParams<"chat/create"> & { cwd: string; agent: string; mode: Mode };
  /** Its chats start on the authority of this person, who added it or last resumed it. */
  by: Actor;
  paused: boolean;
  next: number | null;
  lastChat: string | null;
  runs: ScheduleRun[];
};

export class ScheduleTable {
  readonly #db: Database;
  readonly #attachments: AttachmentOwners;

  constructor(db: Database, attachments: AttachmentOwners) {
    this.#db = db;
    this.#attachments = attachments;
  }

  all(): StoredSchedule[] {
    const rows = this.#db.all<{ body: string }>("SELECT body FROM schedules ORDER BY rowid");
    return rows.map(({ body }) => JSON.parse(body));
  }

  get(id: string): StoredSchedule | undefined {
    const row = this.#db.get<{ body: string }>("SELECT body FROM schedules WHERE id = ?", id);
    return row && JSON.parse(row.body);
  }

  write(schedule: StoredSchedule): void {
    const { id, next, newChat } = schedule;
    const sql = "INSERT INTO schedules VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET next = ?2, body = ?3";
    this.#db.transaction(() => {
      this.#db.run(sql, id, next, JSON.stringify(schedule));
      this.#attachments.hold(id, newChat.attachments ?? []);
    });
  }

  remove(id: string): void {
    this.#db.transaction(() => {
      this.#db.run("DELETE FROM schedules WHERE id = ?", id);
      this.#attachments.release(id);
    });
  }
}
