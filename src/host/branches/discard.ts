import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type DiscardPreview, isMerging, LISTED_LOSSES } from "../../protocol/branch.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { commitOf } from "../../workspace/commit-graph.ts";
import { branchLosses, deleteBranch, type FileLosses, fileLosses } from "../../workspace/discard.ts";
import { archivedHead, presenceOf, removeWorktree } from "../../workspace/worktree.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import type { Services } from "../rpc/handler.ts";
import { holdingChats } from "./branch-context.ts";

export const STALE = "Something has changed since the preview, so nothing was discarded. Look at it again.";

/** The chats `alongside` are discarded too, so their branches keep nothing safe. */
export async function previewDiscard(
  services: Services,
  chat: LiveChat,
  alongside: LiveChat[] = [],
): Promise<DiscardPreview> {
  return (await planDiscard(services, chat, alongside)).preview;
}

type Discard = { chat: LiveChat; expect: string };

type Plan = Awaited<ReturnType<typeof planDiscard>> & { chat: LiveChat };

/** Removes the worktree and its branch, and archives its chats, if that loses no more than the preview showed. */
export async function discard(services: Services, chat: LiveChat, expect: string): Promise<DiscardPreview> {
  return (await discardAll(services, [{ chat, expect }]))[0] as DiscardPreview;
}

/** Does that for several chats. Nothing is removed until every preview has held and every teardown has passed. */
export function discardAll(services: Services, discards: Discard[]): Promise<DiscardPreview[]> {
  async function holding([first, ...rest]: Discard[]): Promise<DiscardPreview[]> {
    if (!first) return discardHeld(services, discards);
    await requireNotMerging(services, first.chat);
    return holdingChats(services, await services.workspaces.of(first.chat.state), first.chat, "discard", () =>
      holding(rest),
    );
  }
  return holding(discards);
}

export async function requireNotMerging({ workspaces, journal }: Services, chat: LiveChat): Promise<void> {
  if (!isMerging(journal.workspaces.get((await workspaces.of(chat.state)).root).merge)) return;
  throw new Refusal(
    "conflict",
    `The chat "${chat.state.title}" is in the merge queue. Wait for it, or take it out with \`reins merge --cancel\`.`,
  );
}

async function discardHeld(services: Services, discards: Discard[]): Promise<DiscardPreview[]> {
  const plans: Plan[] = [];
  const all = discards.map(({ chat }) => chat);
  for (const { chat, expect } of discards) {
    const plan = await planDiscard(services, chat, all);
    if (plan.preview.digest !== expect) throw new Refusal("conflict", STALE);
    plans.push({ ...plan, chat });
  }
  for (const plan of plans) await tearDown(services, plan);
  // A teardown takes time, and may itself delete files.
  for (const { chat, branch, files } of plans.filter(({ preview }) => preview.isPresent)) {
    const now = await planDiscard(services, chat, all);
    if (JSON.stringify(now.branch) !== JSON.stringify(branch) || !isWithin(now.files, files))
      throw new Refusal("conflict", STALE);
  }
  for (const plan of plans) await remove(services, plan);
  return plans.map(({ preview }) => preview);
}

async function tearDown({ shells, histories, setups }: Services, { chat, worktree, preview }: Plan): Promise<void> {
  await shells.loaded?.endAllIn(worktree.path);
  if (!preview.isPresent) return;
  await histories.of(chat.state.cwd).settled();
  const problem = await setups.tearDown(worktree.path, chat.state.id);
  if (problem)
    throw new Refusal(
      "conflict",
      `Nothing was discarded, because ${problem.reason}.\n${problem.detail ?? problem.output ?? ""}`.trim(),
    );
}

async function remove({ histories, journal, chats }: Services, { worktree, project, branch, preview }: Plan) {
  if (preview.isPresent) await removeWorktree(worktree, histories.env, { force: true });
  else if (presenceOf(worktree) === "missing")
    await project.inert(["worktree", "remove", worktree.path], { answers: () => true });
  if (branch.branch) await deleteBranch(project, branch.branch, branch.tip);
  journal.workspaces.update(worktree.path, { merge: undefined, check: undefined });

  const removed = branch.branch ? `the worktree and its branch ${branch.branch}` : "the worktree";
  const detail = branch.branch ? `The branch was at commit ${branch.tip}.` : undefined;
  for (const each of preview.chats.map(({ id }) => chats.get(id))) {
    appendNotice(each, { text: `${branch.merged ? "Cleaned up" : "Discarded"} ${removed}`, detail });
    await each.dispatch({ type: "archive", archived: true });
  }
}

function isWithin(now: FileLosses, shown: FileLosses): boolean {
  const ignored = new Set(shown.ignored);
  return (
    now.ignored.every((path) => ignored.has(path)) &&
    [...now.uncommitted].every(([path, stamp]) => shown.uncommitted.get(path) === stamp)
  );
}

async function planDiscard(
  { workspaces, journal, setups, histories }: Services,
  { state }: LiveChat,
  alongside: LiveChat[],
) {
  const { worktree } = state;
  if (!worktree) {
    throw new Refusal(
      "conflict",
      "Reins made no worktree for this chat, so there is none to discard. `reins archive` puts the chat away.",
    );
  }
  const { path } = worktree;
  const workspace = await workspaces.of(state);
  const open = (root: string) => workspaces.repository({ ...workspace, root });
  const presence = presenceOf(worktree);
  if (presence === "present" && !existsSync(join(path, ".git"))) {
    throw new Refusal(
      "conflict",
      `Git no longer knows ${path}, so Reins can't tell what would be lost. Remove it by hand.`,
    );
  }
  const project = await open((await workspaces.of({ cwd: worktree.source })).root);
  let files: FileLosses = { uncommitted: new Map(), ignored: [] };
  let at: { commit: string; branch?: string } = { commit: "", branch: worktree.branch };
  if (presence === "archived") at = await archivedHead(worktree);
  if (presence === "present") {
    const repository = await open(path);
    at = { commit: await commitOf(repository, "HEAD"), branch: await repository.currentBranch() };
    files = await fileLosses(repository, histories.env);
    files.ignored = await setups.notMadeBySetup(path, files.ignored);
  }
  const record = journal.workspaces.get(path);
  // The first release kept no record, and gave a branch the same id as its worktree.
  const made = record.madeBranch === undefined ? `reins/${path.slice(-8)}` : record.madeBranch;
  const alsoDeleted = alongside.flatMap((other) => (other.state.id !== state.id && other.state.worktree?.branch) || []);
  const branch = await branchLosses(
    project,
    { path, made, head: at.commit, current: at.branch || null },
    record,
    alsoDeleted,
  );
  const sharing = (await workspaces.chatsIn(workspace)).filter(({ id, archived }) => !archived && id !== state.id);
  const chats = [state, ...sharing].map(({ id, title }) => ({ id, title }));

  const facts = [branch, [...files.uncommitted], files.ignored, chats.map(({ id }) => id)];
  const preview: DiscardPreview = {
    path,
    isPresent: presence === "present",
    branch: branch.branch,
    keptBranch: branch.keptBranch,
    merged: branch.merged,
    commits: branch.commits.slice(0, LISTED_LOSSES),
    uncommitted: [...files.uncommitted.keys()].slice(0, LISTED_LOSSES),
    ignored: files.ignored.slice(0, LISTED_LOSSES),
    counts: { commits: branch.commits.length, uncommitted: files.uncommitted.size, ignored: files.ignored.length },
    chats,
    digest: createHash("sha256").update(JSON.stringify(facts)).digest("base64url"),
  };
  return { preview, worktree, project, branch, files };
}
