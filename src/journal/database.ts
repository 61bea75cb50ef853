import { closeSync, openSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { SYSTEM } from "../system/traits.ts";
import { explainFault, isDiskFault, isLocked } from "./faults.ts";
import { backUp, formatVersion } from "./format.ts";
import { MIGRATIONS } from "./migrations.ts";

type Value = string | number | null;

/**
 * The journal's file, migrated to today's format. SQLite cuts text at NUL, so all free text is stored as JSON.
 * A full disk or a damaged file makes any method throw a `Refusal`.
 */
export class Database {
  readonly #file: string;
  readonly #sqlite: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  #isDurable: boolean | undefined;

  constructor(file: string, migrations = MIGRATIONS) {
    this.#file = file;
    let sqlite: DatabaseSyncInstance | undefined;
    try {
      // SQLite gives its side files the permissions of this one.
      closeSync(openSync(file, "a", 0o600));
      sqlite = connect(file, migrations.length);
      this.#sqlite = sqlite;
      this.#migrate(migrations);
    } catch (error) {
      sqlite?.close();
      const fault = explainFault(error, file);
      if (fault instanceof Refusal) throw fault;
      throw new Refusal("unavailable", `The journal ${file} can't be opened: ${messageOf(error)}`);
    }
  }

  #migrate(migrations: readonly string[]): void {
    const version = formatVersion(this.#sqlite, this.#file, migrations.length);
    this.#sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
    // Without this, macOS leaves a commit in the drive's cache, where a power cut loses it.
    this.#sqlite.exec("PRAGMA fullfsync = ON");
    if (version === migrations.length) return;
    if (version > 0) backUp(this.#sqlite, this.#file, version);
    this.transaction(() => {
      for (const migration of migrations.slice(version)) this.#sqlite.exec(migration);
      this.#sqlite.exec(`PRAGMA user_version = ${migrations.length}`);
    });
  }

  /** Survives a power cut unless `durable` is false. Then it survives the host's death, and waits for no disk. */
  transaction<Result>(work: () => Result, durable = true): Result {
    if (durable !== this.#isDurable) {
      this.#explained(() => this.#sqlite.exec(`PRAGMA synchronous = ${durable ? "FULL" : "NORMAL"}`));
      this.#isDurable = durable;
    }
    this.run("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.#sqlite.exec("COMMIT");
      return result;
    } catch (error) {
      if (this.#sqlite.isTransaction) this.#sqlite.exec("ROLLBACK");
      throw explainFault(error, this.#file);
    }
  }

  run(sql: string, ...values: Value[]): void {
    this.#explained(() => this.#prepare(sql).run(...values));
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#explained(() => this.#prepare(sql).get(...values));
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#explained(() => this.#prepare(sql).all(...values));
  }

  /** Moves every commit into the main file, and empties the side file. */
  checkpoint(): void {
    this.#explained(() => this.#sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  close(): void {
    try {
      // While prepared statements live, closing alone would leave the last commits in the side file.
      this.checkpoint();
    } catch (error) {
      // On a full disk they stay there, and are just as safe.
      if (!(error instanceof Refusal)) throw error;
    }
    this.#sqlite.close();
  }

  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explainFault(error, this.#file);
    }
  }

  #prepare(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

/** Looks read-only first, because closing a writer would fold a newer release's side file into its journal. */
function connect(file: string, knownFormat: number): DatabaseSyncInstance {
  const reader = new DatabaseSync(file, { readOnly: true });
  try {
    // Fails before a statement is prepared, which would keep the reader's hold on the file.
    reader.exec("PRAGMA user_version");
    formatVersion(reader, file, knownFormat);
  } catch (error) {
    if (!isDiskFault(error) || !SYSTEM.hasExclusiveVfs) throw error;
    // There is no room for the index that SQLite shares between processes. This way it stays in memory.
    return new DatabaseSync(new URL("?vfs=unix-excl", pathToFileURL(file)).href);
  } finally {
    reader.close();
  }
  return new DatabaseSync(file);
}

/** A lock that the system frees however its holder dies. Returns its release, or nothing if another process has it. */
export function tryLock(file: string): (() => void) | undefined {
  const sqlite = new DatabaseSync(file);
  try {
    // Two that start together each hold a shared lock for a moment. Nothing is written, so a full disk is no bar.
    sqlite.exec("PRAGMA busy_timeout = 100; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return () => sqlite.close();
  } catch (error) {
    sqlite.close();
    if (isLocked(error)) return undefined;
    throw error;
  }
}
