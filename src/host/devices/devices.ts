import type { Logger } from "pino";
import type { DeviceTable, StoredDevice } from "../../journal/devices.ts";
import type { Role } from "../../protocol/access.ts";
import type { Device } from "../../protocol/device.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { DeviceStore } from "../listeners/pairing.ts";

type LiveConnection = { device: string; cut(): void };

/** A device that was revoked has no role. */
type RoleListener = (id: string, role: Role | undefined) => void;

const LONGEST_NAME = 100;

/** Keeps the paired devices and their connections. A connection keeps its first role, so a change cuts it. */
export class Devices implements DeviceStore {
  readonly #table: DeviceTable;
  readonly #log: Logger;
  readonly #connections = new Set<LiveConnection>();
  readonly #onChange: () => void;
  readonly #roleListeners: RoleListener[] = [];
  #closed = false;

  constructor(table: DeviceTable, log: Logger, onChange: () => void) {
    this.#table = table;
    this.#log = log;
    this.#onChange = onChange;
    this.#numberNamesakes();
  }

  /** What a device has left running or waiting must not outlast the role that allowed it. */
  onRoleChange(listener: RoleListener): void {
    this.#roleListeners.push(listener);
  }

  withKey(publicKey: string): StoredDevice | undefined {
    return this.#table.withKey(publicKey);
  }

  add(publicKey: string, name: string, role: Role): StoredDevice {
    const device = this.#table.add(publicKey, this.#unusedName(name), role);
    this.#log.info({ device: device.id, role }, "Paired a device");
    this.#onChange();
    return device;
  }

  roleOf(id: string): Role | undefined {
    return this.#table.get(id)?.role;
  }

  /** Counts a connection until `leave`. Returns nothing for a device that was revoked since its handshake. */
  enter(id: string, cut: () => void): { name: string; role: Role; leave(): void } | undefined {
    const device = this.#table.get(id);
    if (!device) return undefined;
    const connection = { device: id, cut };
    this.#connections.add(connection);
    this.#touch(id);
    this.#onChange();
    const leave = () => {
      if (!this.#connections.delete(connection)) return;
      this.#touch(id);
      this.#onChange();
    };
    return { name: device.name, role: device.role, leave };
  }

  list(): Device[] {
    return this.#table.all().map((device) => this.#describe(device));
  }

  /** Finds a device by its id, its name, or the start of its id. */
  get(wanted: string): Device {
    const all = this.list();
    const text = wanted.toLowerCase();
    const named = all.filter(({ name }) => name.toLowerCase() === text);
    const exact = all.filter(({ id }) => id === text);
    const [found, another] = [exact, named].find((list) => list.length) ?? all.filter(({ id }) => id.startsWith(text));
    if (another)
      throw new Refusal("invalid", `"${wanted}" fits more than one device. \`reins devices\` has their ids.`);
    if (!found) throw new Refusal("not-found", `There is no device "${wanted}". \`reins devices\` lists them.`);
    return found;
  }

  update(id: string, change: { name?: string; role?: Role }): Device {
    const before = this.get(id);
    const name = change.name === undefined ? before.name : this.#unusedName(change.name, id);
    const role = change.role ?? before.role;
    if (name === before.name && role === before.role) return before;
    this.#table.update(id, name, role);
    this.#log.info({ device: id, role }, "Changed a device");
    this.#cut(id);
    this.#onChange();
    return this.get(id);
  }

  revoke(id: string): void {
    this.#table.remove(id);
    this.#log.info({ device: id }, "Revoked a device");
    this.#cut(id);
    this.#onChange();
  }

  /** A connection may end after the journal has closed. */
  close(): void {
    for (const { device } of this.#connections) this.#touch(device);
    this.#closed = true;
  }

  /** The ledger tells devices apart by name, so a name that another device has gets a number. */
  #unusedName(wanted: string, ownId?: string): string {
    const taken = new Set(this.#table.all().flatMap(({ id, name }) => (id === ownId ? [] : [name.toLowerCase()])));
    let name = wanted;
    for (let count = 2; taken.has(name.toLowerCase()); count++) {
      const suffix = ` (${count})`;
      name = wanted.slice(0, LONGEST_NAME - suffix.length) + suffix;
    }
    return name;
  }

  /** An earlier release let devices share a name. The one that was paired first keeps it. */
  #numberNamesakes(): void {
    const seen = new Set<string>();
    try {
      for (const { id, name, role } of this.#table.all()) {
        if (seen.has(name.toLowerCase())) this.#table.update(id, this.#unusedName(name), role);
        seen.add(name.toLowerCase());
      }
    } catch (err) {
      // A full disk must not keep the host from starting.
      this.#log.warn({ err }, "could not rename a device");
    }
  }

  #describe({ id, name, role, lastSeen, push }: StoredDevice): Device {
    const online = [...this.#connections].some(({ device }) => device === id);
    return { id, name, role, lastSeen: online ? Date.now() : lastSeen, online, push: push !== null };
  }

  #cut(id: string): void {
    for (const connection of this.#connections) if (connection.device === id) connection.cut();
    for (const listener of this.#roleListeners) listener(id, this.roleOf(id));
  }

  #touch(id: string): void {
    try {
      if (!this.#closed) this.#table.touch(id);
    } catch (err) {
      // A full disk must not keep a paired device from seeing its chats.
      this.#log.warn({ err }, "could not record a device's visit");
    }
  }
}
