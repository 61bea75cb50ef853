import { useState } from "react";
import { isWorking } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { ownerOf } from "../connection/hosts.ts";
import { useAction } from "../ui/use-action.ts";

export function clientOf(chat: Chat) {
  const host = ownerOf(chat.id);
  if (host?.status !== "online") throw new Error("Its host is not connected.");
  return host.link.client;
}

/** Does `work` for each chat in turn, whatever becomes of the others, and then names those that failed. */
export async function forEachChat(chats: Chat[], work: (chat: Chat) => Promise<unknown>): Promise<void> {
  const problems: string[] = [];
  for (const chat of chats) {
    try {
      await work(chat);
    } catch (error) {
      problems.push(`"${chat.title}": ${messageOf(error)}`);
    }
  }
  if (problems.length)
    throw new Error(problems.slice(0, 3).join(" ") + (problems[3] ? ` (${problems.length} in all)` : ""));
}

/** These act on the selected chats or the focused one, for the bar and the keys alike. */
export function useRowActions(onDone: () => void) {
  const action = useAction();
  const [confirming, setConfirming] = useState<Chat[]>();
  const [archived, setArchived] = useState<Chat[]>();

  function run(chats: Chat[], work: (chat: Chat) => Promise<unknown>) {
    setArchived(undefined);
    onDone();
    return action.run(() => forEachChat(chats, work));
  }
  const mark = (chats: Chat[], marks: { pinned?: boolean; unread?: boolean }) =>
    run(chats, (chat) => clientOf(chat).call("chat/mark", { chat: chat.id, ...marks }));
  async function put(chats: Chat[], away: boolean) {
    const isDone = await run(chats, (chat) => clientOf(chat).call("chat/archive", { chat: chat.id, archived: away }));
    if (isDone && away) setArchived(chats);
  }

  return {
    action,
    confirming,
    archived,
    pin: (chats: Chat[]) => mark(chats, { pinned: !chats.every(({ pinned }) => pinned) }),
    markUnread: (chats: Chat[]) => mark(chats, { unread: !chats.some(({ unread }) => unread) }),
    archive(chats: Chat[]) {
      const active = chats.filter((chat) => !chat.archived);
      // Undo brings back neither a turn nor a later message.
      if (active.some((chat) => chat.worktree || chat.terminal || chat.later || isWorking(chat))) setConfirming(active);
      else void (active.length ? put(active, true) : put(chats, false));
    },
    confirm: async () => void put(confirming ?? [], true),
    cancel: () => setConfirming(undefined),
    undo: () => put(archived ?? [], false),
    dismiss: () => setArchived(undefined),
  };
}

export type RowActions = ReturnType<typeof useRowActions>;

export function countChats(count: number): string {
  return count === 1 ? "1 chat" : `${count} chats`;
}
