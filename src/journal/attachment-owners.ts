import type { Attachment } from "../protocol/attachment.ts";
import type { Database } from "./database.ts";

/**
 * Records which chats have which attachments. A fork shares its source's files, so their paths stay valid for its
 * agent.
 */
export class AttachmentOwners {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Call this inside the transaction that stores these items or queued prompts. */
  claim(chat: string, holders: { id: string; attachments?: Attachment[] }[]): void {
    this.hold(
      chat,
      holders.flatMap((holder) => holder.attachments ?? []).map(({ id }) => id),
    );
  }

  /** The owner is a chat or a schedule. */
  hold(owner: string, ids: string[]): void {
    for (const id of ids) this.#db.run("INSERT OR IGNORE INTO attachments VALUES (?, ?)", id, owner);
  }

  release(chat: string): void {
    this.#db.run("DELETE FROM attachments WHERE chat = ?", chat);
  }

  of(chat: string): string[] {
    return this.#db.all<{ id: string }>("SELECT id FROM attachments WHERE chat = ?", chat).map(({ id }) => id);
  }

  owners(id: string): string[] {
    return this.#db.all<{ chat: string }>("SELECT chat FROM attachments WHERE id = ?", id).map(({ chat }) => chat);
  }
}
