import type { Logger } from "pino";
import type { DeviceTable, StoredDevice } from "../../journal/devices.ts";
import type { Role } from "../../protocol/access.ts";
import type { Device } from "../../protocol/device.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { DeviceStore } from "../listeners/pairing.ts";

type Visit = { device: string; cut(): void };

/** The paired devices and their live connections. A connection has the role that it began with, so a change cuts it. */
export class Devices implements DeviceStore {
  readonly #table: DeviceTable;
  readonly #log: Logger;
  readonly #visits = new Set<Visit>();
  #closed = false;

  constructor(table: DeviceTable, log: Logger) {
    this.#table = table;
    this.#log = log;
  }

  withKey(publicKey: string): StoredDevice | undefined {
    return this.#table.withKey(publicKey);
  }

  add(publicKey: string, name: string, role: Role): StoredDevice {
    const device = this.#table.add(publicKey, name, role);
    this.#log.info({ device: device.id, role }, "Paired a device");
    return device;
  }

  roleOf(id: string): Role | undefined {
    return this.#table.get(id)?.role;
  }

  /** Counts a connection until `leave`. Returns nothing for a device that was revoked since its handshake. */
  enter(id: string, cut: () => void): { name: string; role: Role; leave(): void } | undefined {
    const device = this.#table.get(id);
    if (!device) return undefined;
    const visit = { device: id, cut };
    this.#visits.add(visit);
    this.#touch(id);
    const leave = () => {
      if (this.#visits.delete(visit)) this.#touch(id);
    };
    return { name: device.name, role: device.role, leave };
  }

  list(): Device[] {
    return this.#table.all().map((device) => this.#describe(device));
  }

  /** By its id, its name, or the start of its id. */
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
    const { name = before.name, role = before.role } = change;
    if (name === before.name && role === before.role) return before;
    this.#table.update(id, name, role);
    this.#log.info({ device: id, role }, "Changed a device");
    this.#cut(id);
    return this.get(id);
  }

  revoke(id: string): void {
    this.#table.remove(id);
    this.#log.info({ device: id }, "Revoked a device");
    this.#cut(id);
  }

  /** A connection may end after the journal has closed. */
  close(): void {
    for (const { device } of this.#visits) this.#touch(device);
    this.#closed = true;
  }

  #describe({ id, name, role, lastSeen, push }: StoredDevice): Device {
    const online = [...this.#visits].some(({ device }) => device === id);
    return { id, name, role, lastSeen: online ? Date.now() : lastSeen, online, push: push !== null };
  }

  #cut(id: string): void {
    for (const visit of this.#visits) if (visit.device === id) visit.cut();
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
