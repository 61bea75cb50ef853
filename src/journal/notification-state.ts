import type { Database } from "./database.ts";

/** Records what devices have been notified of for one chat. */
export type NotificationState = {
  /** Devices were notified of these requests, oldest first. The list is kept until none of them is open. */
  announced: string[];
  /** The chat's turn has ended, and devices have not been notified. */
  ended: boolean;
};

/** Lets the next host send the notifications that this one held back, and none twice. */
export class NotificationStateTable {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  all(): Map<string, NotificationState> {
    const rows = this.#db.all<{ chat: string; news: string }>("SELECT * FROM news");
    return new Map(rows.map(({ chat, news }) => [chat, JSON.parse(news)]));
  }

  set(chat: string, news: NotificationState): void {
    this.#db.transaction(() => {
      if (!news.ended && !news.announced.length) this.#db.run("DELETE FROM news WHERE chat = ?", chat);
      else this.#db.run("INSERT OR REPLACE INTO news VALUES (?, ?)", chat, JSON.stringify(news));
    }, false);
  }
}
