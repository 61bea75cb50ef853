import { launchPlace } from "../../core/chat/launch-spec.ts";
import type { Services } from "../rpc/handler.ts";
import { dismissReviewers } from "../workspaces/archive.ts";
import { endUnusedJobs } from "../workspaces/end-unused.ts";
import type { LiveChat } from "./live-chat.ts";

/** Deletes a chat with its attachments, snapshots and worktree. Says why, if the worktree has to stay. */
export async function deleteChat(services: Services, chat: LiveChat): Promise<{ keptWorktree?: string }> {
  const { journal, chats, attachments, histories, worktrees } = services;
  const { id } = chat.state;
  await dismissReviewers(services, chat);
  const attached = journal.attachments.of(id);
  await histories.deleteChat(
    { id, cwd: launchPlace(chat.state).cwd },
    () => chats.delete(chat),
    journal.changes.enteredFolders(id),
  );
  await services.ownCommands.stop((command) => command.chat === id);
  await endUnusedJobs(services);
  await attachments.discard(attached);
  const { isKept, text } = (await worktrees.release({ ...chat.state, ...launchPlace(chat.state) })) ?? {};
  return { keptWorktree: isKept ? text : undefined };
}
