import { newCommandKey, type Outbox, type OutboxEntry } from "../../client/outbox.ts";
import { createStore } from "../../client/store.ts";
import { draftSlots, hostStorage } from "./known-hosts.ts";

/** Text that can't be sent, because its chat was deleted or this device was revoked. Each has a slot, so two tabs lose none. */
export type KeptText = { slots: string[]; host: string; text: string; cause: Cause };

type Cause = "revoked" | "deleted";

const KEPT_SLOT = /^reins\.host\.([\w-]+)\.kept\./;

export const keptTexts = createStore(readKept());

export function reloadKept(): void {
  keptTexts.set(readKept());
}

export function discardKept({ slots }: KeptText): void {
  for (const slot of slots) localStorage.removeItem(slot);
  reloadKept();
}

/**
 * Of a host's unsent messages and drafts, leaves only the words that were typed. They are sent nowhere from then on,
 * and what they quoted or named of the host's goes.
 */
export function keepTypedText(host: string, chats: string[], outbox: Outbox): void {
  if (!keep(host, "revoked", outbox, outbox.entries.get(), draftSlots(host, chats))) return;
  for (const name of [
    "draft.folder",
    "draft.choices.new",
    "draft.choices.start",
    "draft.choices.making",
    "attachments.new",
  ]) {
    localStorage.removeItem(`reins.${name}.${host}`);
  }
  hostStorage(host).removeItem("drafted");
}

/** Does the same for chats that were deleted. A message that is still being sent waits for the host's answer. */
export function keepTextOfDeleted(host: string, chats: string[], outbox: Outbox): void {
  const entries = outbox.entries.get().filter(({ chat, state }) => state === "refused" && chats.includes(chat));
  const slots = Object.keys(localStorage).filter((slot) => chats.some((chat) => slot.endsWith(`.${chat}`)));
  keep(host, "deleted", outbox, entries, slots);
}

/** Returns false if storage is full. What was not moved then stays where it is. */
function keep(host: string, cause: Cause, outbox: Outbox, entries: OutboxEntry[], slots: string[]): boolean {
  let count = 0;
  const save = (text: string) => {
    const slot = `kept.${Date.now() * 1000 + count++}.${newCommandKey()}.${cause}`;
    if (text.trim()) hostStorage(host).setItem(slot, text);
  };
  try {
    for (const { key, prompt } of entries) {
      save(prompt);
      outbox.dismiss(key);
    }
    for (const slot of slots) {
      save(typedIn(slot, localStorage.getItem(slot) ?? ""));
      localStorage.removeItem(slot);
    }
    return true;
  } catch {
    return false;
  } finally {
    reloadKept();
  }
}

/** Returns the words that a person typed into the draft in that storage slot. */
export function typedIn(slot: string, value: string): string {
  if (slot.startsWith("reins.attachments.") || slot.startsWith("reins.draft.choices.")) return "";
  if (slot.startsWith("reins.draft.edit.")) return value.slice(1);
  const field = slot.startsWith("reins.draft.comments.") ? "text" : slot.startsWith("reins.draft.answers.") && "typed";
  if (!field) return value;
  try {
    return JSON.parse(value)
      .flatMap((part: Record<string, string>) => part[field] || [])
      .join("\n\n");
  } catch {
    return "";
  }
}

function readKept(): KeptText[] {
  const found = new Map<string, KeptText>();
  for (const slot of Object.keys(localStorage).sort()) {
    const host = KEPT_SLOT.exec(slot)?.[1];
    const text = host && localStorage.getItem(slot);
    if (!host || !text) continue;
    const cause = slot.endsWith(".deleted") ? "deleted" : "revoked";
    // Each open tab may have kept it.
    found.set(host + text, { host, text, cause, slots: [...(found.get(host + text)?.slots ?? []), slot] });
  }
  return [...found.values()];
}
