import type { Attachment } from "../protocol/attachment.ts";
import { promptProblem } from "../protocol/limits.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { type Client, Disconnected } from "./client.ts";
import { createStore, type Store } from "./store.ts";

export type OutboxStorage = Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">;

export type OutboxEntry = {
  key: string;
  chat: string;
  prompt: string;
  attachments?: Attachment[];
  steer?: boolean;
  state: "sending" | "refused";
  error?: string;
  /** No attempt has been made to send it, so the host can't have it. */
  isUntried?: boolean;
  /** Rises with each entry. */
  order: number;
};

/** Each entry has a storage slot of its own, so that two tabs never overwrite each other's. */
const SLOT_PREFIX = "reins.outbox.";

/** For a command's `key`. `crypto.randomUUID` is missing on plain-http origins. */
export function newCommandKey(): string {
  return crypto.getRandomValues(new BigUint64Array(2)).join("-");
}

/** Keeps each prompt until the host has acknowledged it. Sending one twice is safe: the host knows it by its key. */
export class Outbox {
  readonly #entries = createStore<OutboxEntry[]>([]);
  readonly entries: Store<OutboxEntry[]> = this.#entries;
  readonly #client: Client;
  readonly #storage: OutboxStorage;
  #flushing = false;

  constructor(client: Client, storage: OutboxStorage) {
    this.#client = client;
    this.#storage = storage;
    client.connection.subscribe(() => void this.#flush());
    this.#reload();
    void this.#flush();
  }

  /** Returns the entry's key. Throws a `Refusal` if the prompt can't be kept, so clear the composer only afterwards. */
  send(message: Pick<OutboxEntry, "chat" | "prompt" | "attachments" | "steer">): string {
    const problem = promptProblem(message.prompt);
    if (problem) throw new Refusal("limit", problem);
    const key = newCommandKey();
    const order = (this.#reload().at(-1)?.order ?? 0) + 1;
    try {
      this.#save({ ...message, key, order, state: "sending", isUntried: true });
    } catch {
      throw new Refusal("limit", "This browser has no room to keep the message. Dismiss unsent ones and try again.");
    }
    this.#reload();
    void this.#flush();
    return key;
  }

  dismiss(key: string): void {
    this.#storage.removeItem(SLOT_PREFIX + key);
    this.#reload();
  }

  /** Takes in what another tab has sent or dismissed. */
  refresh(): void {
    this.#reload();
  }

  async #flush(): Promise<void> {
    if (this.#flushing) return;
    this.#flushing = true;
    try {
      while (this.#client.connection.get().status === "online") {
        const entry = this.#reload().find(({ state }) => state === "sending");
        if (!entry) return;
        await this.#deliver(entry);
      }
    } finally {
      this.#flushing = false;
    }
  }

  async #deliver({ isUntried, ...entry }: OutboxEntry): Promise<void> {
    const { key, chat, prompt, steer } = entry;
    const attachments = entry.attachments?.map(({ id }) => id);
    try {
      if (isUntried) {
        this.#save(entry);
        this.#reload();
      }
      await this.#client.call("chat/send", { key, chat, prompt, attachments, steer });
      this.dismiss(key);
    } catch (error) {
      if (error instanceof Disconnected || this.#storage.getItem(SLOT_PREFIX + key) === null) return;
      this.#save({ ...entry, state: "refused", error: messageOf(error) });
      this.#reload();
    }
  }

  #save(entry: OutboxEntry): void {
    this.#storage.setItem(SLOT_PREFIX + entry.key, JSON.stringify(entry));
  }

  #reload(): OutboxEntry[] {
    const slots = Array.from({ length: this.#storage.length }, (_, index) => this.#storage.key(index));
    const entries = slots
      .flatMap((slot) => (slot?.startsWith(SLOT_PREFIX) ? parseEntry(this.#storage.getItem(slot)) : []))
      .sort((a, b) => a.order - b.order);
    this.#entries.set(entries);
    return entries;
  }
}

/** A slot that is damaged, or that another tab has just emptied, must not hold up the rest. */
function parseEntry(text: string | null): OutboxEntry[] {
  try {
    const entry = JSON.parse(text ?? "");
    return [entry.key, entry.chat, entry.prompt].every((field) => typeof field === "string") ? [entry] : [];
  } catch {
    return [];
  }
}
