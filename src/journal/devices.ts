import { randomUUID } from "node:crypto";
import type { Role } from "../protocol/access.ts";
import type { PushTarget } from "../protocol/device.ts";
import type { Database } from "./database.ts";

export type StoredDevice = { id: string; name: string; role: Role; lastSeen: number; push: PushTarget | null };

type Row = { id: string; name: string; role: Role; last_seen: number; push: string };

/** Stores the paired devices. A device's push subscription is part of its row, and is deleted with it. */
export class DeviceTable {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Returns the devices in the order in which they were paired. */
  all(): StoredDevice[] {
    return this.#select("TRUE ORDER BY rowid");
  }

  get(id: string): StoredDevice | undefined {
    return this.#select("id = ?", id)[0];
  }

  withKey(publicKey: string): StoredDevice | undefined {
    return this.#select("public_key = ?", publicKey)[0];
  }

  add(publicKey: string, name: string, role: Role): StoredDevice {
    const device = { id: randomUUID(), name, role, lastSeen: Date.now(), push: null };
    const values = [device.id, publicKey, JSON.stringify(name), role, device.lastSeen];
    this.#db.transaction(() => this.#db.run("INSERT INTO devices VALUES (?, ?, ?, ?, ?, 'null')", ...values));
    return device;
  }

  update(id: string, name: string, role: Role): void {
    this.#db.transaction(() =>
      this.#db.run("UPDATE devices SET name = ?, role = ? WHERE id = ?", JSON.stringify(name), role, id),
    );
  }

  setPush(id: string, push: PushTarget | null): void {
    this.#db.transaction(() => this.#db.run("UPDATE devices SET push = ? WHERE id = ?", JSON.stringify(push), id));
  }

  touch(id: string): void {
    this.#db.transaction(() => this.#db.run("UPDATE devices SET last_seen = ? WHERE id = ?", Date.now(), id), false);
  }

  remove(id: string): void {
    this.#db.transaction(() => this.#db.run("DELETE FROM devices WHERE id = ?", id));
  }

  #select(where: string, ...values: string[]): StoredDevice[] {
    return this.#db.all<Row>(`SELECT * FROM devices WHERE ${where}`, ...values).map((row) => ({
      id: row.id,
      name: JSON.parse(row.name),
      role: row.role,
      lastSeen: row.last_seen,
      push: JSON.parse(row.push),
    }));
  }
}
