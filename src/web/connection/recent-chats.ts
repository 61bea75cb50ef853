import type { RecentChats } from "../../client/chat-feeds.ts";
import type { Client } from "../../client/client.ts";
import type { OutboxStorage } from "../../client/outbox.ts";
import type { Item } from "../../protocol/item.ts";
import { WIRE_VERSION } from "../../protocol/wire.ts";

/** Only rows are kept. A card comes from a chat's state, so none can come from here. */
type Saved = { id: string; wire: number; savedAt: number; items: Item[] };

const SLOT = "recentChats";
/** The outbox and the drafts share this storage, and matter more. */
const MOST_CHATS = 10;
const CHARS_A_CHAT = 40_000;
const SAVE_AFTER_MS = 1_000;

/** Keeps the end of each chat that was last read on this device, for reading offline. */
export class StoredChats implements RecentChats {
  readonly #storage: OutboxStorage;
  readonly #unsaved = new Map<string, Item[]>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #save = () => {};

  constructor(storage: OutboxStorage) {
    this.#storage = storage;
  }

  find(id: string): Saved | undefined {
    this.#save();
    return this.#read().find((chat) => chat.id === id);
  }

  note(id: string, items: Item[]): void {
    this.#unsaved.set(id, items);
    this.#timer ??= setTimeout(this.#save, SAVE_AFTER_MS);
  }

  /** Saves until the returned function is called. A deleted chat goes, and a device that is turned away loses all. */
  follow(client: Pick<Client, "chats" | "connection" | "isListPartial">): () => void {
    const listed = (id: string) =>
      client
        .chats()
        .get()
        ?.some((chat) => chat.id === id);
    const save = () => {
      const fresh = [...this.#unsaved].filter(([id]) => listed(id));
      this.#dropUnsaved();
      if (!fresh.length) return;
      const others = this.#read().filter(({ id }) => fresh.every(([changed]) => changed !== id));
      const saved = fresh.map(([id, items]) => ({ id, wire: WIRE_VERSION, savedAt: Date.now(), items: endOf(items) }));
      this.#write([...saved, ...others].slice(0, MOST_CHATS));
    };
    this.#save = save;

    // Storage is read only for a first list or a lost chat, as the list changes with every step of every chat.
    let before: string[] | undefined;
    const stops = [
      client.chats().subscribe(() => {
        if (client.connection.get().status !== "online" || client.isListPartial) return;
        const chats = client.chats().get() ?? [];
        const ids = new Set(chats.map(({ id }) => id));
        const hasAll = before?.every((id) => ids.has(id));
        before = [...ids];
        if (hasAll) return;
        const stored = this.#read();
        const left = stored.filter(({ id }) => ids.has(id));
        if (left.length < stored.length) this.#write(left);
      }),
      client.connection.subscribe(() => {
        before = undefined;
        if (client.connection.get().status !== "refused") return;
        this.#dropUnsaved();
        this.#storage.removeItem(SLOT);
      }),
    ];
    addEventListener("pagehide", save);
    return () => {
      for (const stop of stops) stop();
      removeEventListener("pagehide", save);
      this.#dropUnsaved();
      this.#save = () => {};
    };
  }

  #dropUnsaved(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#unsaved.clear();
  }

  #read(): Saved[] {
    try {
      return JSON.parse(this.#storage.getItem(SLOT) ?? "").filter(({ wire }: Saved) => wire === WIRE_VERSION);
    } catch {
      return [];
    }
  }

  #write(chats: Saved[]): void {
    try {
      this.#storage.setItem(SLOT, JSON.stringify(chats));
    } catch {
      this.#storage.removeItem(SLOT);
    }
  }
}

/** Returns the last rows that fit. None is cut short or left out in between, which would mislead. */
function endOf(items: Item[]): Item[] {
  let room = CHARS_A_CHAT;
  const tooMany = items.findLastIndex((item) => {
    room -= JSON.stringify(item).length + 1;
    return room < 0;
  });
  return items.slice(tooMany + 1);
}
