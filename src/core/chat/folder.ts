import type { ItemBody } from "../../protocol/item.ts";
import type { Project } from "../../protocol/project.ts";
import { goOnIn, type SessionCopy } from "./history.ts";
import { launchPlace } from "./launch-spec.ts";
import { endMaintenance } from "./maintenance.ts";
import { runOf } from "./owner.ts";
import { type FolderTrust, takeTrust } from "./preparing.ts";
import { takeProject } from "./rules.ts";
import type { ChatState } from "./state.ts";
import { addNotice, type Transition, updateRun } from "./transition.ts";

/** `copy` is given if the agent session could not come along as it is. */
export type FolderChange = Pick<ChatState, "cwd" | "worktree"> &
  FolderTrust & { project?: Project; copy?: SessionCopy };

/** A person moves the chat. A chat that stays in its worktree has a new repository path. */
export function changeFolder(tx: Transition, { cwd, worktree, project, copy, ...trust }: FolderChange): void {
  const { state } = tx;
  followAgent(tx, null);
  const stays = cwd === state.cwd;
  const text = stays && worktree ? `The worktree's repository is now at ${worktree.source}` : `Moved to ${cwd}`;
  addNotice(tx, { topic: "info", text });
  if (!stays) state.earlierFolders = [...new Set([state.cwd, ...(state.earlierFolders ?? [])])];
  state.cwd = cwd;
  state.worktree = worktree;
  if (project) takeProject(tx, project);
  takeTrust(tx, trust);
  if (copy) goOnIn(tx, copy);
  // The failure stays, so that Retry sends the failed prompt ahead of the queue.
  if (state.failure?.cause === "folder") {
    state.failure = { cause: "folder", message: "The chat has moved, and its last prompt has not run yet." };
  }
  endMaintenance(tx);
}

/** The agent works in `folder` now, or with `null` where it was launched. Trust and rules stay as they are. */
export function followAgent(tx: Transition, folder: string | null): void {
  const { state } = tx;
  const home = launchPlace(state);
  const cwd = folder ?? home.cwd;
  if (cwd === state.cwd) return;
  const isBack = cwd === home.cwd;
  if (!state.launchedIn) updateRun(tx, { leftLaunchFolder: true });
  // A process that was resumed in a worktree keeps returning its shell there, even after it has left.
  if (isBack && !runOf(state)?.leftLaunchFolder) updateRun(tx, { outdated: true });
  state.cwd = cwd;
  state.worktree = isBack ? home.worktree : undefined;
  state.launchedIn = isBack ? undefined : home;
  addNotice(tx, { topic: "info", text: `The agent ${isBack ? "is back" : "now works"} in ${cwd}` });
}

/** Returns the folder that a row has moved the main agent to. A subagent's worktree is its own. */
export function folderAfter(item: ItemBody): string | undefined {
  return item.kind === "tool" && !item.parent ? item.folder : undefined;
}
