import { launchPlace } from "../../core/chat/launch-spec.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Deleted, DeletionPreview } from "../../protocol/chat.ts";
import type { Services } from "../rpc/handler.ts";
import { dismissReviewers } from "../workspaces/archive.ts";
import { endUnusedJobs } from "../workspaces/end-unused.ts";
import type { LiveChat } from "./live-chat.ts";

const ownTranscripts = () => import("../history/own-transcripts.ts");

export async function previewDeletion(services: Services, { state }: LiveChat): Promise<DeletionPreview> {
  const { hasUnseenTurns, transcriptFate } = await ownTranscripts();
  const { doomed, kept } = transcriptFate(services, state, await hasUnseenTurns(services, state));
  return { deletesTranscript: doomed.length > 0 && !kept, keptCopies: keptCopies(services, state, kept) };
}

/** Deletes a chat with its attachments, logs, snapshots, transcripts and worktree. Says what stays, and why. */
export async function deleteChat(services: Services, chat: LiveChat, keepTranscript = false): Promise<Deleted> {
  const { journal, chats, attachments, histories, jobs, worktrees } = services;
  const { id } = chat.state;
  const { hasUnseenTurns, deleteTranscripts, keepTranscripts } = await ownTranscripts();
  const hasUnseen = !keepTranscript && (await hasUnseenTurns(services, chat.state));
  if (keepTranscript) keepTranscripts(services, chat.state);
  await dismissReviewers(services, chat);
  const attached = journal.attachments.of(id);
  const ownJobs = journal.timeline.ownCommandIds(id);
  await histories.deleteChat(
    { id, cwd: launchPlace(chat.state).cwd },
    () => chats.delete(chat),
    journal.changes.enteredFolders(id),
  );
  await services.ownCommands.stop((command) => command.chat === id);
  await endUnusedJobs(services);
  jobs.forget(ownJobs);
  await attachments.discard(attached);
  const kept = keepTranscript ? undefined : await deleteTranscripts(services, chat.state, hasUnseen);
  const { isKept, text } = (await worktrees.release({ ...chat.state, ...launchPlace(chat.state) })) ?? {};
  return { keptWorktree: isKept ? text : undefined, keptCopies: keptCopies(services, chat.state, kept) };
}

function keptCopies({ journal }: Services, { createdAt }: ChatState, transcript?: string): string[] | undefined {
  const backups = journal.backupsSince(createdAt).map((file) => `The backup from an upgrade still has it: ${file}`);
  const all = [transcript ?? [], backups].flat();
  return all.length ? all : undefined;
}
