import { createHash } from "node:crypto";
import type { Chat, ChatEvent } from "../protocol/chat.ts";
import type { Item } from "../protocol/item.ts";

/** This is a line of `reins follow --json`. */
export type FollowEvent =
  { type: "chat"; chat: Chat } | { type: "item"; item: Item } | { type: "text"; itemId: string; text: string };

/** Turns a subscription, which may repeat itself after a reconnection, into events that each come once. */
export function followFeed(emit: (event: FollowEvent) => void) {
  const seen = new Map<string, { digest: string; length: number }>();
  let first: number | undefined;
  let last: number | undefined;

  function takeItem(item: Item): void {
    const digest = createHash("sha256").update(JSON.stringify(item)).digest("base64");
    if (seen.get(item.id)?.digest === digest) return;
    seen.set(item.id, { digest, length: item.text.length });
    last = Math.max(last ?? 0, item.position);
    emit({ type: "item", item });
  }

  function take(event: ChatEvent): void {
    if (event.type === "reset") {
      emit({ type: "chat", chat: event.chat });
      const from = first ?? event.items[0]?.position ?? 0;
      first = from;
      for (const item of event.items) if (item.position >= from) takeItem(item);
    } else if (event.type === "commit") {
      // Items first, so that a script which stops at an idle chat has the whole reply.
      for (const item of event.items) takeItem(item);
      if (event.chat) emit({ type: "chat", chat: event.chat });
    } else if (event.type === "text") {
      const known = seen.get(event.itemId);
      if (!known || event.offset > known.length) return;
      const text = event.text.slice(known.length - event.offset);
      known.length += text.length;
      if (text) emit({ type: "text", itemId: event.itemId, text });
    }
  }

  /** `position` is how far the timeline has been emitted, and nothing before the first event. */
  return { take, position: () => last ?? first };
}
