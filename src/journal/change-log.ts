import { hasEffect, type TurnChange } from "../core/attribution.ts";
import type { ChangedTurn } from "../protocol/changes.ts";
import type { Database } from "./database.ts";

/** An `open` turn has not had its last snapshot. */
export type LoggedTurn = ChangedTurn & { open: number; incomplete: number };

/** Which versions of which files each turn changed. The bytes are in the folder's snapshot store. */
export class ChangeLog {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Oldest first. */
  turns(chat: string): LoggedTurn[] {
    const rows = this.#db.all<LoggedTurn>(
      `SELECT t.turn, title, at, open, incomplete, count(f.path) AS files, count(f.body -> 'undo') AS undone,
         count(f.body -> '$.undo.cutShort') AS cutShort
       FROM changed_turns t LEFT JOIN changed_files f ON f.chat = t.chat AND f.turn = t.turn AND f.effective
       WHERE t.chat = ? GROUP BY t.row ORDER BY t.row`,
      chat,
    );
    return rows.map((row) => ({ ...row, title: JSON.parse(row.title) }));
  }

  /** Lists the turns, oldest first, without the work of counting their files. */
  titles(chat: string): Pick<LoggedTurn, "turn" | "title">[] {
    const sql = "SELECT turn, title FROM changed_turns WHERE chat = ? ORDER BY row";
    return this.#db.all<LoggedTurn>(sql, chat).map(({ turn, title }) => ({ turn, title: JSON.parse(title) }));
  }

  isOpen(chat: string, turn: string): boolean {
    return !!this.#db.get("SELECT 1 FROM changed_turns WHERE chat = ? AND turn = ? AND open", chat, turn);
  }

  /** A turn that was once incomplete stays so. */
  writeTurn(chat: string, turn: string, fields: { title: string; open: boolean; incomplete: boolean }): void {
    const values = [JSON.stringify(fields.title), Date.now(), Number(fields.open), Number(fields.incomplete)];
    const sql = `INSERT INTO changed_turns (chat, turn, title, at, open, incomplete) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                 ON CONFLICT DO UPDATE SET open = ?5, incomplete = incomplete OR ?6`;
    this.#db.transaction(() => this.#db.run(sql, chat, turn, ...values), false);
  }

  /** With `all`, also those that the turn has changed back. */
  files(chat: string, turn: string, all = false): TurnChange[] {
    const sql = "SELECT body FROM changed_files WHERE chat = ? AND turn = ? AND (effective OR ?) ORDER BY path";
    return this.#db.all<{ body: string }>(sql, chat, turn, Number(all)).map(({ body }) => parseChange(body));
  }

  file(chat: string, turn: string, path: string): TurnChange | undefined {
    const sql = "SELECT body FROM changed_files WHERE chat = ? AND turn = ? AND path = ?";
    const row = this.#db.get<{ body: string }>(sql, chat, turn, path);
    return row && parseChange(row.body);
  }

  writeFiles(chat: string, changes: { turn: string; change: TurnChange }[], durable: boolean): void {
    this.#db.transaction(() => {
      for (const { turn, change } of changes) {
        const values = [change.path, Number(hasEffect(change)), JSON.stringify({ ...change, checked: true })];
        this.#db.run("INSERT OR REPLACE INTO changed_files VALUES (?, ?, ?, ?, ?)", chat, turn, ...values);
      }
    }, durable);
  }

  /** Something that the agent is told with its next prompt. */
  addNote(chat: string, text: string): void {
    this.#db.transaction(() => this.#db.run("INSERT INTO agent_notes VALUES (?, NULL, ?)", chat, JSON.stringify(text)));
  }

  /** Gives the waiting notes to this prompt, and those of the prompts in `forgotten`, which the model has lost. */
  moveNotes(chat: string, prompt: string | null, forgotten: (string | null)[] = [null]): void {
    for (const from of forgotten) {
      this.#db.run("UPDATE agent_notes SET prompt = ? WHERE chat = ? AND prompt IS ?", prompt, chat, from);
    }
  }

  notes(chat: string, prompt: string | null): string[] {
    const sql = "SELECT text FROM agent_notes WHERE chat = ? AND prompt IS ? ORDER BY rowid";
    return this.#db.all<{ text: string }>(sql, chat, prompt).map(({ text }) => JSON.parse(text));
  }
}

/** A row that is not `checked` was written when all that changed during a command counted as the turn's. */
function parseChange(body: string): TurnChange {
  const { checked, ...change } = JSON.parse(body);
  return checked ? change : { doubt: "unproven", ...change };
}
