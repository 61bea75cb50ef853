import { launchPlace } from "../../core/chat/launch-spec.ts";
import type { Services } from "../rpc/handler.ts";
import type { LiveChat } from "./live-chat.ts";

/** Deletes a chat with its attachments, snapshots and worktree. Says why, if the worktree has to stay. */
export async function deleteChat(
  { journal, chats, attachments, histories, worktrees, devServers }: Services,
  chat: LiveChat,
): Promise<{ keptWorktree?: string }> {
  const { id } = chat.state;
  const attached = journal.attachments.of(id);
  await histories.deleteChat(
    { id, cwd: launchPlace(chat.state).cwd },
    () => chats.delete(chat),
    journal.changes.enteredFolders(id),
  );
  await devServers.stopUnused();
  await attachments.discard(attached);
  const { isKept, text } = (await worktrees.release({ ...chat.state, ...launchPlace(chat.state) })) ?? {};
  return { keptWorktree: isKept ? text : undefined };
}
