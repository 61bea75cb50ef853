import type { PullRequest, WorkspaceRecord } from "../protocol/workspace.ts";
import { type Base, mergeBase } from "./base.ts";
import { countBetween, isAncestor, reflogOf, treeOf, trialMerge } from "./commit-graph.ts";
import type { Repository } from "./repository.ts";

/** A squash is looked for among this many of the base's latest commits, and tried against the oldest few that fit. */
const SEARCH = { commits: 500, trials: 5 };

type Branch = { branch: string; head: string; base: Base; record: WorkspaceRecord };

/** Says whether the branch has had work of its own, and the base now has all of it. */
export async function isMerged(repository: Repository, { branch, head, base, record }: Branch): Promise<boolean> {
  const { pr, merge } = record;
  for (const tip of pr?.branch === branch ? mergedTips(pr) : [])
    if (await isAncestor(repository, head, tip)) return true;
  if (await countBetween(repository, [head], base.tips)) return isSquashed(repository, head, base);
  if (merge?.state === "landed" && merge.head === head) return true;
  // A branch that has not begun is not ahead either, so only its reflog tells the two apart.
  const reflog = await reflogOf(repository, branch);
  if (!reflog.some(({ action }) => action === "commit" || action === "cherry-pick")) return false;
  const last = reflog.find(({ action }) => ["commit", "cherry-pick", "rebase"].includes(action));
  return !!last && isAncestor(repository, last.id, head);
}

/** Returns the commits that a merged request has taken to its base, with all that came before them. */
export function mergedTips(pr: PullRequest | undefined): string[] {
  return pr?.state === "merged" ? [pr.head, pr.includes ?? []].flat() : [];
}

/** Says whether the base has a commit to which a merge of `head` would add nothing, as after a squash or a rebase. */
export async function isSquashed(repository: Repository, head: string, base: Base): Promise<boolean> {
  const start = await mergeBase(repository, base, head);
  if (!start) return false;
  const untouched = new Set(
    await repository.list(["diff-tree", "-r", "--name-only", "--no-renames", "-z", start, head]),
  );
  const own = new Set(untouched);
  if (!own.size) return false;
  const format = ["--format=/%H", "--name-only", "--no-renames", "--no-show-signature", "-z"];
  const range = [`--max-count=${SEARCH.commits}`, "--first-parent", "-m", "--reverse", ...base.tips, `^${start}`, "--"];
  // Only a commit by which the base has changed every one of the branch's files can hold all its work.
  const candidates = new Set<string>();
  let commit = "";
  for (const field of await repository.list(["log", ...format, ...range])) {
    const path = field.replace(/^\n/, "");
    if (path.startsWith("/")) commit = path.slice(1);
    else if (own.has(path)) {
      untouched.delete(path);
      if (!untouched.size) candidates.add(commit);
    }
  }
  const all = [...candidates];
  for (const each of new Set([...all.slice(0, SEARCH.trials), ...all.slice(-1)])) {
    const trial = await trialMerge(repository, each, head, false).catch(() => undefined);
    if (trial && !trial.conflicts.length && trial.tree === (await treeOf(repository, each))) return true;
  }
  return false;
}
