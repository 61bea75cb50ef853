import type { QueueChange } from "../../core/chat/queue.ts";
import type { Chat } from "../../protocol/chat.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { LiveChat } from "../chats/live-chat.ts";

export function findQueued({ state }: LiveChat, prefix: string): string {
  const [found, another] = state.queue.filter(({ id }) => id.startsWith(prefix));
  if (another) throw new Refusal("invalid", `More than one queued prompt starts with "${prefix}".`);
  if (!found) throw new Refusal("not-found", "That prompt is not in the queue. It may have been sent already.");
  return found.id;
}

export function changeQueue(chat: LiveChat, prefix: string, change: QueueChange): Chat {
  void chat.dispatch({ type: "changeQueue", id: findQueued(chat, prefix), change });
  return chat.public;
}
