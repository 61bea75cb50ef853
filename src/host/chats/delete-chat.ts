import type { Services } from "../rpc/handler.ts";
import type { LiveChat } from "./live-chat.ts";

/** Deletes a chat with its attachments, snapshots and worktree. */
export async function deleteChat(
  { journal, chats, attachments, histories, worktrees }: Services,
  chat: LiveChat,
): Promise<void> {
  const attached = journal.attachments.of(chat.state.id);
  await chats.delete(chat);
  await attachments.discard(attached);
  await histories.prune(chat.state.cwd);
  await worktrees.release(chat.state);
}
