import type { Project } from "../../protocol/project.ts";
import { goOnIn, type SessionCopy } from "./history.ts";
import { endMaintenance } from "./maintenance.ts";
import { type FolderTrust, takeTrust } from "./preparing.ts";
import { takeProject } from "./rules.ts";
import type { ChatState } from "./state.ts";
import { addNotice, type Transition } from "./transition.ts";

/** `copy` is given if the agent session could not come along as it is. */
export type FolderChange = Pick<ChatState, "cwd" | "worktree"> &
  FolderTrust & { project?: Project; copy?: SessionCopy };

/** This is the one way that a chat's folder changes. A chat that stays in its worktree has a new repository path. */
export function changeFolder(tx: Transition, { cwd, worktree, project, copy, ...trust }: FolderChange): void {
  const { state } = tx;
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
