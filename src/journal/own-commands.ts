import type { StartedJob } from "../protocol/workspace.ts";
import type { Database } from "./database.ts";

/** This is a person's own command, in the workspace `root`. */
export type OwnCommand = { job: StartedJob; chat: string; root: string };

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
      this.#db.run("INSERT INTO agent_notes SELECT id, NULL, ? FROM chats WHERE id = ?", JSON.stringify(note), chat);
    });
  }
}
