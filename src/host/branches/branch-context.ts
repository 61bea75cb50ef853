import { existsSync } from "node:fs";
import { activityOf } from "../../core/chat/activity.ts";
import { requireMayMaintain } from "../../core/chat/maintenance.ts";
import type { MaintenanceJob } from "../../core/chat/owner.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Workspace } from "../../protocol/workspace.ts";
import type { Repository } from "../../workspace/repository.ts";
import { requireMayRun } from "../../workspace/trust.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Services } from "../rpc/handler.ts";

/** Returns a chat's workspace with its repository, and refuses if `action` would run programs that nobody has trusted. */
export async function openBranch(
  { workspaces, folders }: Services,
  { state }: LiveChat,
  action: string,
): Promise<{ workspace: Workspace; repository: Repository }> {
  const workspace = await workspaces.of(state);
  if (state.archived && !existsSync(workspace.root)) {
    throw new Refusal(
      "conflict",
      "This chat is archived, and has no worktree. Bring it back with `reins archive --undo`.",
    );
  }
  const repository = await workspaces.repository(workspace);
  await requireMayRun(repository, action, (await folders.inspect(state.cwd, state.agent)).trusted);
  return { workspace, repository };
}

/** Runs `work` while no agent can write in the workspace. Prompts that are sent meanwhile wait. */
export async function holdingChats<Result>(
  { workspaces, chats }: Services,
  workspace: Workspace,
  chat: LiveChat,
  job: MaintenanceJob,
  work: () => Promise<Result>,
): Promise<Result> {
  const others = (await workspaces.chatsIn(workspace)).filter(({ id, archived }) => !archived && id !== chat.state.id);
  requireMayMaintain(chat.state, job);
  for (const other of others) {
    const activity = activityOf(other);
    if (activity)
      throw new Refusal("conflict", `The chat "${other.title}" works in the same folder, and ${activity.reason}.`);
  }
  const hold = async ([first, ...rest]: LiveChat[]): Promise<Result> =>
    first ? first.maintain(job, () => hold(rest)) : work();
  try {
    return await hold([chat, ...others.map(({ id }) => chats.get(id))]);
  } finally {
    workspaces.changed(workspace);
  }
}
