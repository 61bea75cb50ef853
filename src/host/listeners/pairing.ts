import { createHash, randomBytes } from "node:crypto";
import type { DeviceAuthorizer } from "../../channel/answer.ts";
import type { DeviceHello } from "../../channel/handshake.ts";
import { SECRET_BYTES } from "../../channel/link.ts";
import { ROLE_LABELS, ROLES, type Role } from "../../protocol/access.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { Refusal } from "../../protocol/refusal.ts";

export type Device = { id: string; name: string };

/** Public keys are in base64url. */
export interface DeviceStore {
  withKey(publicKey: string): (Device & { role: Role }) | undefined;
  add(publicKey: string, name: string, role: Role): Device;
  update(id: string, change: { role: Role }): unknown;
}

/** A link gives `role`, which is Full by default. It is void once `isValid` returns false. */
export type Invitation = { role?: Role; isValid?(): boolean; onUse?(): void };

export const UNPAIRED_ATTEMPTS = { count: 20, perMs: 10_000 };

const REMEDY = "Run `reins pair` on the host's machine for a new link.";

/** Decides who gets in: known devices, and a new one for each link. Links die with the host. */
export class Pairing implements DeviceAuthorizer<Device> {
  readonly #devices: DeviceStore;
  /** Links are keyed by their secret's digest, so that the time a look-up takes says nothing about a secret. */
  readonly #links = new Map<string, Invitation & { expiry: number }>();
  #attempts: number[] = [];

  constructor(devices: DeviceStore) {
    this.#devices = devices;
  }

  issueSecret(invitation: Invitation): string {
    const now = Date.now();
    for (const [link, { expiry }] of this.#links) if (expiry <= now) this.#links.delete(link);
    const secret = randomBytes(SECRET_BYTES).toString("base64url");
    this.#links.set(digest(secret), { ...invitation, expiry: now + LIMITS.pairingMs });
    return secret;
  }

  /** Counts by key, not by address: on loopback or behind a proxy, paired devices share theirs with everyone. */
  allowsAttempt(deviceKey: string): boolean {
    if (this.#devices.withKey(deviceKey)) return true;
    const now = performance.now();
    this.#attempts = this.#attempts.filter((at) => now - at < UNPAIRED_ATTEMPTS.perMs);
    if (this.#attempts.length >= UNPAIRED_ATTEMPTS.count) return false;
    this.#attempts.push(now);
    return true;
  }

  admit(deviceKey: string, { name, secret }: DeviceHello): Device {
    const known = this.#devices.withKey(deviceKey);
    const id = secret === undefined ? undefined : digest(secret);
    const role = this.#roleFrom(id);
    if (role instanceof Refusal) {
      if (known) return known;
      throw role;
    }
    // An owner who tries a link meant for a guest would lose the role that can undo it.
    if (known && ROLES.indexOf(role) < ROLES.indexOf(known.role)) throw narrowerLink(known.role, role);
    if (known) this.#devices.update(known.id, { role });
    const device = known ?? this.#devices.add(deviceKey, name, role);
    // A known device spends the link too, or it would stay live in that browser's history.
    if (id) {
      this.#links.get(id)?.onUse?.();
      this.#links.delete(id);
    }
    return device;
  }

  #roleFrom(id: string | undefined): Role | Refusal {
    const refusal = (cause: string) => new Refusal("forbidden", `${cause} ${REMEDY}`);
    if (!id) return refusal("This device is not paired, or was revoked.");
    const link = this.#links.get(id);
    if (!link) return refusal("This pairing link was already used, or is too old.");
    if (link.expiry <= Date.now()) return refusal("This pairing link has expired.");
    if (link.isValid?.() === false) return refusal("The device that made this link may no longer pair others.");
    return link.role ?? "full";
  }
}

function narrowerLink(held: Role, offered: Role): Refusal {
  return new Refusal(
    "forbidden",
    `This device keeps its ${ROLE_LABELS[held]} role. The link gives ${ROLE_LABELS[offered]}, and still works for another device. To narrow this one, use Settings or \`reins device\`.`,
  );
}

function digest(secret: string): string {
  return createHash("sha256").update(secret).digest("base64url");
}
