import { generateKeyPair, type KeyPair } from "../../channel/keys.ts";
import type { OutboxStorage } from "../../client/outbox.ts";

/** `url` is what to dial. `nickname` is this browser's own name for the host. */
export type SavedHost = { url: string; pairedAt: number; nickname?: string };

const PLACE_SLOT = /^reins\.host\.([\w-]+)\.place$/;

/** Returns the part of this browser's storage that is about the host with that public key. */
export function hostStorage(hostKey: string): OutboxStorage {
  const prefix = `reins.host.${hostKey}.`;
  return {
    get length() {
      return localStorage.length;
    },
    key(index) {
      const slot = localStorage.key(index);
      return slot?.startsWith(prefix) ? slot.slice(prefix.length) : null;
    },
    getItem: (slot) => localStorage.getItem(prefix + slot),
    setItem: (slot, value) => localStorage.setItem(prefix + slot, value),
    removeItem: (slot) => localStorage.removeItem(prefix + slot),
  };
}

/** Lists the hosts in the order in which they were paired. */
export function knownHosts(): (SavedHost & { key: string })[] {
  return Object.keys(localStorage)
    .flatMap((slot) => {
      const key = PLACE_SLOT.exec(slot)?.[1];
      const place = key && read<SavedHost>(key, "place");
      return key && place ? [{ ...place, key }] : [];
    })
    .sort((a, b) => a.pairedAt - b.pairedAt);
}

export function saveHost(hostKey: string, change: Partial<SavedHost>): void {
  const saved = read<SavedHost>(hostKey, "place");
  // A browser may otherwise drop the keys. Firefox asks the person, so this is done once. Plain HTTP has no `storage`.
  if (!saved) navigator.storage?.persist?.().catch(() => {});
  const place = { pairedAt: Date.now(), ...saved, ...change };
  hostStorage(hostKey).setItem("place", JSON.stringify(place));
}

/** Each host gets its own key pair. It is kept before it is used, since the host may take it and the reply be lost. */
export function deviceKeys(hostKey: string): KeyPair {
  const saved = read<KeyPair>(hostKey, "keys");
  if (saved) return saved;
  const keys = generateKeyPair();
  hostStorage(hostKey).setItem("keys", JSON.stringify(keys));
  return keys;
}

/** Notes which of its chats have drafts. The list that is kept for offline use is not whole, and may go. */
export function noteDrafts(hostKey: string, chats: string[]): void {
  const drafted = draftSlots(hostKey, chats).map(chatOf);
  try {
    if (drafted.length) hostStorage(hostKey).setItem("drafted", JSON.stringify(drafted));
    else hostStorage(hostKey).removeItem("drafted");
  } catch {
    // Storage is full, and the drafts matter more.
  }
}

/** Erases all that this browser keeps of a host, including the drafts of its chats. */
export function eraseHost(hostKey: string, chats: string[]): void {
  const own = Object.keys(localStorage).filter((slot) => slot.includes(hostKey));
  for (const slot of [...draftSlots(hostKey, chats), ...own]) localStorage.removeItem(slot);
}

export function draftSlots(hostKey: string, chats: string[]): string[] {
  const ids = new Set([...chats, ...(read<string[]>(hostKey, "drafted") ?? [])]);
  return Object.keys(localStorage).filter((slot) => ids.has(chatOf(slot)));
}

/** The slot of a chat's draft ends with its id. */
function chatOf(slot: string): string {
  return slot.slice(slot.lastIndexOf(".") + 1);
}

/** One damaged slot must not cost the other hosts. */
function read<Value>(hostKey: string, slot: string): Value | undefined {
  try {
    return JSON.parse(hostStorage(hostKey).getItem(slot) ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}
