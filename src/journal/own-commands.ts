import type { StartedJob } from "../protocol/workspace.ts";
import type { Database } from "./database.ts";

/** This is a person's own command, in the workspace `root`. */
export type OwnCommand = { job: StartedJob; chat: string; root: string };

/** A prompt brings the notes of this many commands at most, as more could overfill the model's context. */
const MOST_NOTES = 10;

/** Lists the people's own commands that have not ended yet, for a later host to finish. */
export class OwnCommandLog {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(command: OwnCommand): void {
    const sql = "INSERT INTO own_commands VALUES (?, ?)";
    this.#db.transaction(() => this.#db.run(sql, command.job.id, JSON.stringify(command)));
  }

  all(): OwnCommand[] {
    return this.#db.all<{ body: string }>("SELECT body FROM own_commands").map(({ body }) => JSON.parse(body));
  }

  /** Takes the command off the list and leaves its note for the agent in one commit, so that the agent is told once. */
  finish({ job, chat }: OwnCommand, note: string): void {
    this.#db.transaction(() => {
      this.#db.run("DELETE FROM own_commands WHERE job = ?", job.id);
      const add = "INSERT INTO agent_notes (chat, text, item) SELECT id, ?, ? FROM chats WHERE id = ?";
      this.#db.run(add, JSON.stringify(note), job.id, chat);
      const dropOldest = `DELETE FROM agent_notes WHERE rowid IN (
        SELECT rowid FROM agent_notes WHERE chat = ? AND prompt IS NULL AND item IS NOT NULL
        ORDER BY rowid DESC LIMIT -1 OFFSET ${MOST_NOTES})`;
      this.#db.run(dropOldest, chat);
    });
  }

  /** Gives a fork the notes about the commands on its timeline. One whose prompt it lacks waits for its next. */
  copyNotes(source: string, fork: string): void {
    const sql = `INSERT INTO agent_notes (chat, prompt, text, item)
      SELECT copied.chat, (SELECT id FROM items WHERE chat = copied.chat AND id = note.prompt), note.text, note.item
      FROM agent_notes AS note JOIN items AS copied ON copied.chat = ? AND copied.id = note.item
      WHERE note.chat = ? ORDER BY note.rowid`;
    this.#db.transaction(() => this.#db.run(sql, fork, source));
  }
}
