import type { Chat, ChatEvent, ListEvent } from "../protocol/chat.ts";
import type { Item } from "../protocol/item.ts";

/** A client holds this much of one chat: its state and one unbroken run of its timeline, at first the newest. */
export type ChatView = {
  chat: Chat;
  seq: number;
  items: Item[];
  hasOlder: boolean;
  hasNewer: boolean;
  /** This is set if the items are a copy that the device made at that time, and not from the host. */
  savedAt?: number;
};

/** This is the one reducer for replayed and live events. Rows that an event does not touch keep their identity. */
export function applyChatEvent(view: ChatView | undefined, event: ChatEvent): ChatView | undefined {
  if (event.type === "reset") {
    return { chat: event.chat, seq: event.seq, items: event.items, hasOlder: event.hasOlder, hasNewer: false };
  }
  if (!view) return undefined;
  switch (event.type) {
    case "commit":
      return { ...view, seq: event.seq, chat: event.chat ?? view.chat, items: upsert(view, event.items) };
    case "text": {
      const index = view.items.findLastIndex((item) => item.id === event.itemId);
      const item = view.items[index];
      if (!item || event.offset > item.text.length) return view;
      return {
        ...view,
        items: view.items.with(index, { ...item, text: item.text.slice(0, event.offset) + event.text }),
      };
    }
    case "older":
      if (event.before !== view.items[0]?.position) return view;
      return { ...view, items: [...event.items, ...view.items], hasOlder: event.hasOlder };
    case "newer":
      if (event.after !== view.items.at(-1)?.position) return view;
      return { ...view, items: [...view.items, ...event.items], hasNewer: event.hasNewer };
    case "window":
      return { ...view, items: event.items, hasOlder: event.hasOlder, hasNewer: event.hasNewer };
    case "deleted":
      return undefined;
    default:
      return view;
  }
}

/** Lets go of the items outside a range of indexes. Paging brings them back. */
export function narrowed(view: ChatView, start: number, end: number): ChatView {
  const items = view.items.slice(start, end);
  if (!items.length) return view;
  return { ...view, items, hasOlder: view.hasOlder || start > 0, hasNewer: view.hasNewer || end < view.items.length };
}

function upsert(view: ChatView, changed: Item[]): Item[] {
  if (!changed.length) return view.items;
  const items = [...view.items];
  for (const item of changed) {
    const index = items.findLastIndex((other) => other.position <= item.position);
    if (items[index]?.id === item.id) items[index] = item;
    // A row from outside the loaded pages comes with its own page.
    else if (index < 0 ? !view.hasOlder : index < items.length - 1 || !view.hasNewer) items.splice(index + 1, 0, item);
  }
  return items;
}

/** Keeps the list most recently updated first. */
export function applyListEvent(chats: Chat[], event: ListEvent): Chat[] {
  switch (event.type) {
    case "reset":
      return event.chats;
    case "chat":
      return [event.chat, ...chats.filter((chat) => chat.id !== event.chat.id)].sort(byRecency);
    case "deleted":
      return chats.filter((chat) => chat.id !== event.id);
    default:
      return chats;
  }
}

export function byRecency(a: Chat, b: Chat): number {
  return b.updatedAt - a.updatedAt || a.id.localeCompare(b.id);
}

export function isWorking({ status }: Pick<Chat, "status">): boolean {
  return status === "running" || status === "waiting";
}
