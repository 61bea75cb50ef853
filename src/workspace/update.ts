import { stripVTControlCharacters } from "node:util";
import { nameFiles, type UpdateResult } from "../protocol/branch.ts";
import { countFiles } from "../protocol/changes.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import type { Base } from "./base.ts";
import { tipsToBringIn } from "./branch-state.ts";
import { type CheckoutState, conflictsIn, readCheckout, uncommittedIn } from "./checkout-state.ts";
import { commitOf, countBetween, isAncestor, trialMerge } from "./commit-graph.ts";
import { destinationOf } from "./destination.ts";
import { shown } from "./git.ts";
import { obstaclesTo } from "./obstacles.ts";
import { fetchFork, fetchRemote, readRemoteBranch } from "./remotes.ts";
import type { Repository } from "./repository.ts";
import { followSubmodules } from "./submodule-update.ts";

/** A hook or a signing program may be silent for this long. */
export const HOOK_SILENCE_MS = 15 * 60_000;

/** Returns the checkout's state, and refuses unless it is on a branch with nothing under way. */
export async function requireBranch(repository: Repository): Promise<CheckoutState & { branch: string }> {
  const checkout = await readCheckout(repository, true);
  const { branch, head, operation, conflicts } = checkout;
  if (operation || conflicts.length) {
    const files = conflicts.length ? `, with conflicts in ${nameFiles(conflictsIn(checkout))}` : "";
    const remedy = "End it first, with `reins update --continue` or `--abort`.";
    throw new Refusal("conflict", `A ${operation ?? "merge"} is under way in ${repository.root}${files}. ${remedy}`);
  }
  if (!head) throw new Refusal("conflict", "The branch has no commit yet. Commit first.");
  if (!branch)
    throw new Refusal(
      "conflict",
      `No branch is checked out in ${repository.root}. Make one with \`git switch -c NAME\`.`,
    );
  return { ...checkout, branch };
}

export async function requireIdentity(repository: Repository): Promise<void> {
  for (const who of ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"]) {
    if (!(await repository.inert(["var", who], { answers: () => true })).code) continue;
    const remedy = "Run `git config --global user.name NAME` and `git config --global user.email ADDRESS` on the host.";
    throw new Refusal("unavailable", `Git does not know who you are, so it can't make a commit. ${remedy}`);
  }
}

/** Fetches, then merges in what others have pushed to the branch, and the base. It stops at the first conflict. */
export async function updateBranch(
  repository: Repository,
  findBase: () => Promise<Base | undefined>,
): Promise<UpdateResult> {
  const { branch } = await requireBranch(repository);
  const known = await findBase();
  const destination = await destinationOf(repository, branch, known);
  if (destination?.isFork) await fetchFork(repository, destination);
  for (const remote of new Set([known?.remote, destination?.isFork ? undefined : destination?.remote])) {
    if (remote) await fetchRemote(repository, remote);
  }
  const base = await findBase();
  const remote = await readRemoteBranch(repository, branch, base);
  const refs = [
    ...(destination && remote?.unpulled ? [destination.tracking] : []),
    ...(base && base.branch !== branch ? tipsToBringIn(base) : []),
  ];
  const result: UpdateResult = { commits: 0, conflicts: [] };
  for (const [index, ref] of refs.entries()) {
    // One merge is enough where a later ref has all of this one.
    if (!(await countBetween(repository, [ref], ["HEAD", ...refs.slice(index + 1)]))) continue;
    const commits = await countBetween(repository, [ref], ["HEAD"]);
    result.conflicts = await mergeIn(repository, await commitOf(repository, ref), ref.replace(/^refs\/\w+\//, ""));
    if (result.conflicts.length) break;
    result.commits += commits;
  }
  return result;
}

/** Merges a commit into the branch. If that conflicts, it returns the files and leaves the merge under way. */
export async function mergeIn(repository: Repository, commit: string, name: string): Promise<string[]> {
  const checkout = await requireBranch(repository);
  const { head, branch } = checkout;
  if (await isAncestor(repository, commit, head)) return [];
  const trial = await trialMerge(repository, head, commit, true);
  const uncommitted = uncommittedIn(checkout).map(shown);
  // An abort could not tell earlier edits from those that resolve the conflicts.
  if (trial.conflicts.length && uncommitted.length) {
    const cause = `${name} conflicts with this branch in ${nameFiles(trial.conflicts)}`;
    throw new Refusal(
      "conflict",
      `${cause}. Commit the ${countFiles(uncommitted.length)} with uncommitted changes first.`,
    );
  }
  const obstacles = await obstaclesTo(repository, checkout, trial.tree);
  if (obstacles.length) throw overwrites(`Bringing ${name} in`, obstacles, repository.root);
  if (!(await isAncestor(repository, head, commit))) await requireIdentity(repository);
  try {
    await runMerge(repository, branch, ["--ff", "--no-log", "-m", `Merge ${name} into ${branch}`, commit]);
  } catch (error) {
    const after = await readCheckout(repository, true);
    // Git may have resolved every conflict from its records, and then it still stops for a person to look.
    if (after.conflicts.length) return conflictsIn(after);
    if (after.operation === "merge") await repository.run(["merge", "--abort"]);
    throw new Refusal("unavailable", `${name} was not brought in. ${stripVTControlCharacters(messageOf(error))}`);
  }
  return [];
}

/** Runs `git merge` without the settings that would make it stash, squash or stop short. */
export async function runMerge(repository: Repository, branch: string, args: string[]): Promise<void> {
  const config = { [`branch.${branch}.mergeOptions`]: "" };
  const flags = ["--quiet", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "--no-rerere-autoupdate"];
  const before = await commitOf(repository, "HEAD");
  await repository.run(["merge", ...flags, ...args], { cwd: repository.root, config, silenceMs: HOOK_SILENCE_MS });
  await followSubmodules(repository, before);
}

export function overwrites(action: string, files: string[], root: string): Refusal {
  const cause = `${action} would overwrite uncommitted or ignored work in ${root}: ${nameFiles(files)}.`;
  return new Refusal("conflict", `${cause} Commit it or move it away there, then try again.`);
}
