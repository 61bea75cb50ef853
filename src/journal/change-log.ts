import { hasEffect, type TurnChange } from "../core/attribution.ts";
import type { ChangedTurn } from "../protocol/changes.ts";
import type { Chat } from "../protocol/chat.ts";
import type { Database } from "./database.ts";

/** An `open` turn has not had its last snapshot. */
export type LoggedTurn = ChangedTurn & { open: number; incomplete: number };

/**
 * Records which versions of which files each turn changed in one of a chat's folders, whose snapshot store has the bytes.
 * `journal.changes` is about the launch folder. In any other, a turn's key is its id, a line break and that folder.
 */
export class ChangeLog {
  readonly #db: Database;
  readonly #suffix: string;

  constructor(db: Database, entered?: string) {
    this.#db = db;
    this.#suffix = entered === undefined ? "" : `\n${entered}`;
  }

  /** Returns the log of one of the chat's folders, by default the one that it works in now. */
  in(chat: Pick<Chat, "cwd" | "launchedIn">, folder = chat.cwd): ChangeLog {
    return new ChangeLog(this.#db, folder === (chat.launchedIn ?? chat).cwd ? undefined : folder);
  }

  /** Returns the folders besides its launch folder where the chat has recorded a turn. */
  enteredFolders(chat: string): string[] {
    const sql =
      "SELECT DISTINCT substr(turn, instr(turn, char(10)) + 1) AS folder FROM changed_turns WHERE chat = ? AND instr(turn, char(10))";
    return this.#db.all<{ folder: string }>(sql, chat).map(({ folder }) => folder);
  }

  /** Returns this folder's turns, oldest first. */
  turns(chat: string): LoggedTurn[] {
    return this.#own(this.#counted(chat));
  }

  /** Returns each turn once, with the files of all folders counted together. */
  turnsAnywhere(chat: string): LoggedTurn[] {
    const turns = new Map<string, LoggedTurn>();
    for (const row of this.#counted(chat)) {
      const turn = idOf(row.turn);
      const earlier = turns.get(turn);
      for (const count of ["files", "undone", "cutShort"] as const) row[count] += earlier?.[count] ?? 0;
      turns.set(turn, { ...row, turn });
    }
    return [...turns.values()];
  }

  #counted(chat: string): LoggedTurn[] {
    const rows = this.#db.all<LoggedTurn>(
      `SELECT t.turn, title, at, open, incomplete, count(f.path) AS files, count(f.body -> 'undo') AS undone,
         count(f.body -> '$.undo.cutShort') AS cutShort
       FROM changed_turns t LEFT JOIN changed_files f ON f.chat = t.chat AND f.turn = t.turn AND f.effective
       WHERE t.chat = ? GROUP BY t.row ORDER BY t.row`,
      chat,
    );
    return rows.map((row) => ({ ...row, title: JSON.parse(row.title) }));
  }

  #own<Row extends { turn: string }>(rows: Row[]): Row[] {
    return rows.flatMap((row) => (row.turn === idOf(row.turn) + this.#suffix ? { ...row, turn: idOf(row.turn) } : []));
  }

  /** Lists the turns, oldest first, without the work of counting their files. */
  titles(chat: string): Pick<LoggedTurn, "turn" | "title">[] {
    const sql = "SELECT turn, title FROM changed_turns WHERE chat = ? ORDER BY row";
    return this.#own(this.#db.all<LoggedTurn>(sql, chat)).map(({ turn, title }) => ({
      turn,
      title: JSON.parse(title),
    }));
  }

  isOpen(chat: string, turn: string): boolean {
    return !!this.#db.get(
      "SELECT 1 FROM changed_turns WHERE chat = ? AND turn = ? AND open",
      chat,
      turn + this.#suffix,
    );
  }

  /** A turn that was once incomplete stays so. */
  writeTurn(chat: string, turn: string, fields: { title: string; open: boolean; incomplete: boolean }): void {
    const values = [JSON.stringify(fields.title), Date.now(), Number(fields.open), Number(fields.incomplete)];
    const sql = `INSERT INTO changed_turns (chat, turn, title, at, open, incomplete) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                 ON CONFLICT DO UPDATE SET open = ?5, incomplete = incomplete OR ?6`;
    this.#db.transaction(() => this.#db.run(sql, chat, turn + this.#suffix, ...values), false);
  }

  /** With `all`, also those that the turn has changed back. */
  files(chat: string, turn: string, all = false): TurnChange[] {
    const sql = "SELECT body FROM changed_files WHERE chat = ? AND turn = ? AND (effective OR ?) ORDER BY path";
    return this.#db
      .all<{ body: string }>(sql, chat, turn + this.#suffix, Number(all))
      .map(({ body }) => parseChange(body));
  }

  file(chat: string, turn: string, path: string): TurnChange | undefined {
    const sql = "SELECT body FROM changed_files WHERE chat = ? AND turn = ? AND path = ?";
    const row = this.#db.get<{ body: string }>(sql, chat, turn + this.#suffix, path);
    return row && parseChange(row.body);
  }

  writeFiles(chat: string, changes: { turn: string; change: TurnChange }[], durable: boolean): void {
    this.#db.transaction(() => {
      for (const { turn, change } of changes) {
        const values = [change.path, Number(hasEffect(change)), JSON.stringify({ ...change, checked: true })];
        this.#db.run(
          "INSERT OR REPLACE INTO changed_files VALUES (?, ?, ?, ?, ?)",
          chat,
          turn + this.#suffix,
          ...values,
        );
      }
    }, durable);
  }

  /** Something that the agent is told with its next prompt. */
  addNote(chat: string, text: string): void {
    const sql = "INSERT INTO agent_notes (chat, text) VALUES (?, ?)";
    this.#db.transaction(() => this.#db.run(sql, chat, JSON.stringify(text)));
  }

  /** Gives the waiting notes to this prompt, and those of the prompts in `forgotten`, which the model has lost. */
  moveNotes(chat: string, prompt: string | null, forgotten: (string | null)[] = [null]): void {
    for (const from of forgotten) {
      this.#db.run("UPDATE agent_notes SET prompt = ? WHERE chat = ? AND prompt IS ?", prompt, chat, from);
    }
  }

  /** Leaves out the notes about rows that a rewind has taken off the timeline. */
  notes(chat: string, prompt: string | null): string[] {
    const sql = `SELECT text FROM agent_notes AS note WHERE chat = ? AND prompt IS ?
      AND NOT EXISTS (SELECT 1 FROM items WHERE chat = note.chat AND id = note.item AND abandoned != '') ORDER BY rowid`;
    return this.#db.all<{ text: string }>(sql, chat, prompt).map(({ text }) => JSON.parse(text));
  }
}

/** A row that is not `checked` was written when all that changed during a command counted as the turn's. */
function parseChange(body: string): TurnChange {
  const { checked, ...change } = JSON.parse(body);
  return checked ? change : { doubt: "unproven", ...change };
}

function idOf(key: string): string {
  return key.replace(/\n.*/s, "");
}
