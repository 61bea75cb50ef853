import type { Services } from "../rpc/handler.ts";
import type { LiveChat } from "./live-chat.ts";

/** Deletes a chat with its attachments, snapshots and worktree. Says why, if the worktree has to stay. */
export async function deleteChat(
  { journal, chats, attachments, histories, worktrees }: Services,
  chat: LiveChat,
): Promise<{ keptWorktree?: string }> {
  const attached = journal.attachments.of(chat.state.id);
  await histories.deleteChat(chat.state, () => chats.delete(chat));
  await attachments.discard(attached);
  const { isKept, text } = (await worktrees.release(chat.state)) ?? {};
  return { keptWorktree: isKept ? text : undefined };
}
