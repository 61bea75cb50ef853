import { launchPlace } from "../../core/chat/launch-spec.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import type { Services } from "../rpc/handler.ts";
import { endUnusedJobs } from "./end-unused.ts";

/** Archives a chat and releases its worktree, or brings both back. */
export async function setArchived(
  services: Services,
  chat: LiveChat,
  archived: boolean,
  deleteIgnored?: string[],
): Promise<void> {
  const { histories, worktrees } = services;
  if (archived) await dismissReviewers(services, chat);
  await chat.dispatch({ type: "archive", archived });
  if (archived) await services.ownCommands.stop((command) => command.chat === chat.state.id);
  await endUnusedJobs(services);
  if (!launchPlace(chat.state).worktree) return;
  if (archived) {
    await chat.until(({ owner, archived }) => owner.kind === "asleep" || !archived);
    await histories.of(chat.state.cwd).settled();
    appendNotice(chat, await worktrees.release({ ...chat.state, ...launchPlace(chat.state) }, deleteIgnored));
  } else {
    await worktrees.ready(chat.state).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      appendNotice(chat, { text: error.message });
    });
  }
}

/** A second opinion that outlasted its author would keep the worktree in use, with nobody to send its findings to. */
export async function dismissReviewers(services: Services, { state }: LiveChat): Promise<void> {
  const { chats } = services;
  for (const { id, reviews, archived } of chats.list()) {
    if (reviews === state.id && !archived) await setArchived(services, chats.get(id), true);
  }
}
