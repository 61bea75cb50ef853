import { randomUUID } from "node:crypto";
import type { Database } from "./database.ts";

/** Stores the host's id and secret key, and creates each on first use. */
export class HostIdentity {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  hostId(): string {
    return this.#once("host-id", randomUUID);
  }

  hostSecretKey(create: () => Uint8Array): Uint8Array {
    const stored = this.#once("host-secret-key", () => Buffer.from(create()).toString("base64url"));
    return Buffer.from(stored, "base64url");
  }

  #once(key: string, create: () => string): string {
    const stored = this.#db.get<{ value: string }>("SELECT value FROM meta WHERE key = ?", key);
    if (stored) return stored.value;
    const value = create();
    this.#db.transaction(() => this.#db.run("INSERT INTO meta VALUES (?, ?)", key, value));
    return value;
  }
}
