import { existsSync } from "node:fs";
import { Refusal } from "../../protocol/refusal.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Services } from "../rpc/handler.ts";

/** Ends the dev servers and shells of each workspace that has no chat left but archived ones. */
export async function endUnusedJobs({ devServers, shells, workspaces }: Services): Promise<void> {
  await Promise.all([devServers.stopUnused(), shells.loaded?.endUnused(workspaces)]);
}

/** Nothing would end a job that began in a workspace which is being put away. */
export function requireInUse({ state }: LiveChat, folder?: string): void {
  if (state.archived) throw new Refusal("conflict", "The chat is archived. Unarchive it first.");
  if (state.owner.kind === "maintenance" && state.owner.job === "discard")
    throw new Refusal("conflict", "The chat's worktree is being discarded.");
  if (folder && !existsSync(folder)) throw new Refusal("not-found", `The folder ${folder} no longer exists.`);
}
