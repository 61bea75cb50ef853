import { applyChatEvent, type ChatView, narrowed } from "../core/view.ts";
import type { Chat, ChatEvent } from "../protocol/chat.ts";
import type { Item } from "../protocol/item.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { type Call, Disconnected } from "./session.ts";
import { createStore, type Store, type WritableStore } from "./store.ts";

/** A chat that is followed for days must not fill the memory. Past this, its oldest fifth is let go. */
const MOST_ITEMS = 2_500;
const WHOLE_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export type ChatHandle = {
  view: Store<ChatView | undefined>;
  /** This says why the chat can't be shown. Being offline is not an error. */
  error: Store<Refusal | undefined>;
  loadOlder(): Promise<void>;
  loadNewer(): Promise<void>;
  /** Replaces the items held with those around a position, or without one the newest. */
  moveTo(position?: number): Promise<void>;
  /** Keeps only this range of the items held. */
  narrow(start: number, end: number): void;
  close(): void;
};

/** A device may keep the newest items of the chats that it reads, to show while its host is away. */
export type RecentChats = {
  note(id: string, items: Item[]): void;
  find(id: string): { items: Item[]; savedAt: number } | undefined;
};

type Reader = {
  view: WritableStore<ChatView | undefined>;
  error: WritableStore<Refusal | undefined>;
  onEvent?: (event: ChatEvent) => void;
  idOrPrefix: string;
  feed?: Feed;
};

type Feed = { id: string; view?: ChatView; error?: unknown; readers: Set<Reader> };

/** Shares the host's one subscription to each chat among its readers, and renews it on every connection. */
export class ChatFeeds {
  readonly #call: Call;
  readonly #listed: (id: string) => Chat | undefined;
  readonly #recent: RecentChats | undefined;
  readonly #feeds = new Map<string, Feed>();
  /** These readers do not know their chat's full id yet. */
  readonly #unresolved = new Set<Reader>();
  #online = false;

  /** `listed` finds a chat in the list. That saves asking the host for its id, and stands in for it offline. */
  constructor(call: Call, listed: (id: string) => Chat | undefined, recent?: RecentChats) {
    this.#call = call;
    this.#recent = recent;
    this.#listed = listed;
  }

  open(idOrPrefix: string, onEvent?: (event: ChatEvent) => void): ChatHandle {
    const view = createStore<ChatView | undefined>(undefined);
    const reader: Reader = { idOrPrefix, onEvent, view, error: createStore<Refusal | undefined>(undefined) };
    this.#unresolved.add(reader);
    if (this.#online) void this.#resolve(reader);
    else this.#showAsListed(reader);
    return {
      view,
      error: reader.error,
      loadOlder: () => this.#loadOlder(reader),
      loadNewer: () => this.#loadNewer(reader),
      moveTo: async (around) => {
        if (reader.feed) await this.#call("chat/window", { chat: reader.feed.id, around });
      },
      narrow: (start, end) => narrow(reader, start, end),
      close: () => this.#close(reader),
    };
  }

  setOnline(online: boolean): void {
    this.#online = online;
    if (!online) {
      const subscribed = [...this.#feeds.values()].flatMap(({ readers }) => [...readers]);
      for (const reader of [...this.#unresolved, ...subscribed]) this.#showAsListed(reader);
      return;
    }
    for (const feed of this.#feeds.values()) void this.#subscribe(feed);
    for (const reader of this.#unresolved) void this.#resolve(reader);
  }

  receive(id: string, event: ChatEvent): void {
    const feed = this.#feeds.get(id);
    if (!feed) return;
    feed.view = applyChatEvent(feed.view, event);
    if (event.type === "commit" && feed.view && feed.view.items.length > MOST_ITEMS && !feed.view.hasNewer) {
      const { length } = feed.view.items;
      feed.view = narrowed(feed.view, length - MOST_ITEMS * 0.8, length);
    }
    if (event.type === "deleted") {
      this.#feeds.delete(id);
      for (const reader of feed.readers) {
        reader.feed = undefined;
        reader.error.set(new Refusal("not-found", "The chat was deleted."));
        reader.view.set(undefined);
      }
    }
    if (feed.view && !feed.view.hasNewer && event.type !== "text") this.#recent?.note(id, feed.view.items);
    // Without a view, this is the tail of an earlier subscription, and a reset is on its way.
    if (feed.view) for (const reader of feed.readers) deliver(reader, feed.view, event);
  }

  /** Gives a reader that has had nothing from the host the chat as it was last listed, with any items that were kept. */
  #showAsListed({ view, feed, idOrPrefix }: Reader): void {
    const chat = view.get() ? undefined : this.#listed(feed?.id ?? idOrPrefix);
    if (!chat) return;
    const { items = [], savedAt } = this.#recent?.find(chat.id) ?? {};
    view.set({ chat, seq: 0, items, savedAt, hasOlder: false, hasNewer: false });
  }

  async #resolve(reader: Reader): Promise<void> {
    let id: string;
    try {
      const chat = reader.idOrPrefix;
      ({ id } = await (WHOLE_ID.test(chat) ? { id: chat } : (this.#listed(chat) ?? this.#call("chat/get", { chat }))));
    } catch (error) {
      return report(reader, error);
    }
    if (!this.#unresolved.delete(reader)) return;
    const shared = this.#feeds.get(id);
    const feed: Feed = shared ?? { id, readers: new Set<Reader>() };
    this.#feeds.set(id, feed);
    feed.readers.add(reader);
    reader.feed = feed;
    if (shared?.view) deliver(reader, shared.view, { type: "reset", ...shared.view });
    else if (shared?.error) report(reader, shared.error);
    else if (!shared) await this.#subscribe(feed);
  }

  async #subscribe(feed: Feed): Promise<void> {
    feed.error = undefined;
    try {
      await this.#call("chat/subscribe", { chat: feed.id, after: feed.view?.seq });
    } catch (error) {
      feed.error = error;
      for (const reader of feed.readers) report(reader, error);
    }
  }

  async #loadOlder({ feed }: Reader): Promise<void> {
    const first = feed?.view?.items[0];
    if (first && feed.view?.hasOlder) await this.#call("chat/older", { chat: feed.id, before: first.position });
  }

  async #loadNewer({ feed }: Reader): Promise<void> {
    const last = feed?.view?.items.at(-1);
    if (last && feed?.view?.hasNewer) await this.#call("chat/newer", { chat: feed.id, after: last.position });
  }

  #close(reader: Reader): void {
    this.#unresolved.delete(reader);
    const { feed } = reader;
    if (!feed?.readers.delete(reader) || feed.readers.size) return;
    this.#feeds.delete(feed.id);
    // A subscription ends with its connection anyway.
    this.#call("chat/unsubscribe", { chat: feed.id }).catch(() => {});
  }
}

function narrow({ feed }: Reader, start: number, end: number): void {
  if (!feed?.view) return;
  feed.view = narrowed(feed.view, start, end);
  for (const reader of feed.readers) reader.view.set(feed.view);
}

function deliver(reader: Reader, view: ChatView, event: ChatEvent): void {
  reader.error.set(undefined);
  reader.view.set(view);
  reader.onEvent?.(event);
}

function report(reader: Reader, error: unknown): void {
  if (error instanceof Disconnected) return;
  reader.error.set(error instanceof Refusal ? error : new Refusal("unavailable", messageOf(error)));
}
