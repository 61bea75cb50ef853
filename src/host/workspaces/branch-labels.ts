import type { Chat } from "../../protocol/chat.ts";
import { branchOfWorktree } from "../../workspace/head.ts";
import type { Services } from "../rpc/handler.ts";

/** Gives each chat the name of the branch that its worktree has now. On a detached HEAD, the last name stays. */
export function refreshBranchLabels(
  { chats, journal }: Pick<Services, "chats" | "journal">,
  among: Chat[] = chats.list(),
): void {
  for (const { id, worktree, archived } of among) {
    const branch = worktree && !archived && branchOfWorktree(worktree.path);
    if (!branch || branch === worktree.branch) continue;
    // For a worktree from before there were records, the label is the only proof of which branch Reins made.
    if (journal.workspaces.get(worktree.path).madeBranch === undefined) {
      journal.workspaces.update(worktree.path, { madeBranch: worktree.branch });
    }
    void chats.find(id)?.dispatch({ type: "branchChanged", branch });
  }
}

/** Looks when a chat stops working or its workspace reports a change, so an idle workspace costs nothing. */
export function followBranches(services: Services): void {
  const { chats, workspaces } = services;
  const running = new Set<string>();
  const refresh = (among: () => Chat[]) =>
    // A listener runs inside a commit, and a label is not worth failing for while the host stops or the disk is full.
    void Promise.resolve()
      .then(() => refreshBranchLabels(services, among()))
      .catch(() => {});
  const inWorktree = (path: string) => () => chats.list().filter(({ worktree }) => worktree?.path === path);
  workspaces.onChange(({ root }) => refresh(inWorktree(root)));
  chats.onChange((event) => {
    if (event.type === "deleted") running.delete(event.id);
    if (event.type !== "chat" || !event.chat.worktree) return;
    const { id, status, worktree } = event.chat;
    if (status === "running") running.add(id);
    else if (running.delete(id)) refresh(inWorktree(worktree.path));
  });
}
