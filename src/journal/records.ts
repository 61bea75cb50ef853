import type { Database } from "./database.ts";

/** Keeps one JSON record for each folder. A folder with no row has an empty one, so every field is optional. */
export class FolderRecords<Fields extends object> {
  readonly #db: Database;
  readonly #table: string;

  constructor(db: Database, table: "workspaces" | "projects") {
    this.#db = db;
    this.#table = table;
  }

  get(root: string): Partial<Fields> {
    const row = this.#db.get<{ record: string }>(`SELECT record FROM ${this.#table} WHERE root = ?`, root);
    return row ? JSON.parse(row.record) : {};
  }

  all(): Map<string, Partial<Fields>> {
    const rows = this.#db.all<{ root: string; record: string }>(`SELECT root, record FROM ${this.#table}`);
    return new Map(rows.map(({ root, record }) => [root, JSON.parse(record)]));
  }

  /** Changes only the fields that are named. `undefined` removes one. */
  update(root: string, fields: Partial<Fields>): void {
    const record = JSON.stringify({ ...this.get(root), ...fields });
    this.#db.transaction(() => this.#db.run(`INSERT OR REPLACE INTO ${this.#table} VALUES (?, ?)`, root, record));
  }

  delete(root: string): void {
    this.#db.transaction(() => this.#db.run(`DELETE FROM ${this.#table} WHERE root = ?`, root));
  }
}
