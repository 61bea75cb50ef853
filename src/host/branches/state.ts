import { existsSync } from "node:fs";
import { posix, relative } from "node:path";
import { draftCommitMessage } from "../../core/commit-message.ts";
import { nextSteps } from "../../core/next-steps.ts";
import { isMerging } from "../../protocol/branch.ts";
import type { BranchState } from "../../protocol/workspace.ts";
import { type BranchMemory, readBranch } from "../../workspace/branch-state.ts";
import { readCheckout, uncommittedIn } from "../../workspace/checkout-state.ts";
import { asBytes, shown } from "../../workspace/git.ts";
import { hasUncommitted } from "../changes/commits.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Services } from "../rpc/handler.ts";

export async function branchState(
  services: Services,
  chat: LiveChat,
  memory?: BranchMemory,
): Promise<BranchState | null> {
  const { workspaces, journal, folders, checks } = services;
  const { state } = chat;
  const workspace = await workspaces.of(state);
  if (!workspace.inRepository || !existsSync(workspace.root)) return null;
  const [repository, { trusted }] = await Promise.all([
    workspaces.repository(workspace),
    // A chat's agent may have been uninstalled, and its branch can still be read.
    folders.inspect(state.cwd, state.agent).catch(() => ({ trusted: false })),
  ]);
  const record = journal.workspaces.get(workspace.root);
  const [git, check] = await Promise.all([
    readBranch(repository, record, trusted, memory),
    checks.state(workspace, chat),
  ]);
  const { merge = null } = record;
  const pr = record.pr?.branch === git.branch ? record.pr : null;
  // A result speaks of one commit. A failure is also over once the work has landed some other way, or passed its check.
  const isOver = merge?.failure && (git.merged || (merge.failure.cause === "check" && check?.state === "passed"));
  const isCurrent = isMerging(merge) || (merge?.head === git.head && !isOver);
  const facts = { ...git, check, pr, merge: isCurrent ? merge : null, inWorktree: !!state.worktree };
  // Outside a worktree, what is uncommitted may be the person's own. If that can't be told, Commit stays on offer.
  const onlyOthersWork =
    !state.worktree && git.uncommitted > 0 && !(await hasUncommitted(chat, services).catch(() => true));
  return { ...facts, ...nextSteps({ ...facts, onlyOthersWork }) };
}

/** The message comes from the prompts whose turns changed the files that are uncommitted now. */
export async function draftMessage({ workspaces, journal, histories }: Services, { state }: LiveChat): Promise<string> {
  const repository = await workspaces.repository(await workspaces.of(state));
  const [checkout] = await Promise.all([readCheckout(repository, false), histories.of(state.cwd).settled()]);
  const files = uncommittedIn(checkout);
  const committedAt = checkout.head
    ? Number(await repository.ask("log", "-1", "--no-show-signature", "--format=%ct")) * 1000
    : 0;
  const prefix = asBytes(relative(repository.root, state.cwd));
  const uncommitted = new Set(files);
  const turns = journal.changes
    .in(state)
    .turns(state.id)
    .filter(({ turn }) =>
      journal.changes
        .in(state)
        .files(state.id, turn)
        .some(({ path }) => uncommitted.has(posix.join(prefix, path))),
    );
  // The last turn counts even if a commit was made while it ran.
  const recent = turns.filter(({ at }, index) => at >= committedAt || index === turns.length - 1);
  return draftCommitMessage(
    recent.map(({ title }) => title),
    files.map(shown),
  );
}
