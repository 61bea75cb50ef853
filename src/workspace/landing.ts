import { type MergeEntry, type MergeFailure, nameFiles } from "../protocol/branch.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { WorkspaceRecord } from "../protocol/workspace.ts";
import { type Base, findBase } from "./base.ts";
import { readCheckout, uncommittedIn } from "./checkout-state.ts";
import { checkoutsOf } from "./checkouts.ts";
import { commitOf, countBetween, isAncestor, treeOf, trialMerge } from "./commit-graph.ts";
import { shown } from "./git.ts";
import { isMerged } from "./merged.ts";
import { obstaclesTo } from "./obstacles.ts";
import type { Repository } from "./repository.ts";
import { HOOK_SILENCE_MS, mergeIn, overwrites, requireBranch, requireIdentity, runMerge } from "./update.ts";

/** If the base moves during the check, it is brought in and checked again, up to this many times in all. */
const ROUNDS = 3;

export type Landing = {
  repository: Repository;
  record: WorkspaceRecord;
  /** This is the commit that the person asked to land. */
  head: string;
  /** With this, the branch lands as one commit, whose message this makes from those of the branch's own. */
  squash?(messages: string[]): string;
  /** This checks the workspace as it is, and throws if that fails. */
  check?(): Promise<void>;
  /** This hears of each step before it begins, and may throw to stop there. */
  report(progress: Pick<MergeEntry, "state" | "head">): void;
  /** This runs `work` on another checkout of the repository, while Reins does nothing else there. */
  inCheckout<Result>(root: string, work: (repository: Repository) => Promise<Result>): Promise<Result>;
};

/** This is a failure that the branch's agent could put right. */
export class MergeFailed extends Error {
  override readonly name = "MergeFailed";
  readonly failure: MergeFailure;

  constructor(failure: MergeFailure) {
    super(failure.message);
    this.failure = failure;
  }
}

/**
 * Brings the local base into the branch, checks that tree, and moves the base to it. Returns the base's new commit.
 * Only two git commands change anything, a merge into the branch and a fast-forward of the base, and git is whole
 * before, between and after them.
 */
export async function land(landing: Landing): Promise<Pick<MergeEntry, "base" | "commit" | "checked" | "wasMerged">> {
  const { repository, record, report } = landing;
  let { head } = landing;
  const { branch } = await requireBranch(repository);
  const base = await findBase(repository, record.base);
  if (!base) throw new Refusal("not-found", "This repository has no base to merge into, such as a branch named main.");
  if (base.branch === branch)
    throw new Refusal("conflict", `This chat works on ${branch} itself, so there is nothing to merge.`);
  await requireReviewed(repository, head);
  if (await isMerged(repository, { branch, head, base, record })) {
    return { base: base.branch, wasMerged: true };
  }
  if (!(await countBetween(repository, [head], base.tips))) {
    throw new Refusal("conflict", `${branch} has no commits that ${base.branch} lacks, so there is nothing to merge.`);
  }

  for (let round = 1; round <= ROUNDS; round++) {
    report({ state: "updating", head });
    const tip = await baseTip(repository, base);
    const { tree, conflicts } = await trialMerge(repository, head, tip, true);
    if (conflicts.length) throw conflictWith(base, conflicts);
    if (landing.squash) await requireIdentity(repository);
    await inBaseCheckout(landing, base, (holder) => requireRoom(holder, base, tree));
    head = await bringIn(repository, base, { head, tip, tree });

    if (landing.check) {
      report({ state: "checking", head });
      await landing.check();
      const after = await readCheckout(repository, true);
      if (after.head !== head || after.changed.length) {
        const what = after.changed.length ? nameFiles(after.changed.map(shown)) : "The branch";
        throw new Refusal(
          "conflict",
          `${what} changed during the check, so its result does not hold. Review that, and merge again.`,
        );
      }
    }
    report({ state: "landing", head });
    const commit = await commitToLand(landing, base, { branch, head, tip, tree });
    if (await moveBase(landing, base, tip, commit)) return { base: base.branch, commit, checked: !!landing.check };
  }
  throw new Refusal("conflict", `${base.branch} moved during each of ${ROUNDS} checks. Merge again once it is quiet.`);
}

/** Work lands on the local branch. If there is none yet, it begins where the remote's is. */
export function baseTip(repository: Repository, base: Base): Promise<string> {
  return commitOf(repository, base.tips[0] ?? base.ref);
}

async function requireReviewed(repository: Repository, head: string): Promise<void> {
  const checkout = await requireBranch(repository);
  const uncommitted = uncommittedIn(checkout).map(shown);
  if (uncommitted.length) {
    throw new Refusal(
      "conflict",
      `It has uncommitted changes in ${nameFiles(uncommitted)}. Commit or revert them first.`,
    );
  }
  if (checkout.head !== head) {
    throw new Refusal("conflict", "The branch has changed since the merge was asked for. Review it, and merge again.");
  }
}

function conflictWith(base: Base, files: string[]): MergeFailed {
  return new MergeFailed({
    cause: "conflict",
    message: `It conflicts with ${base.branch} in ${nameFiles(files)}.`,
    files,
  });
}

type Merge = { head: string; tip: string; tree: string };

async function bringIn(repository: Repository, base: Base, { head, tip, tree }: Merge): Promise<string> {
  await requireReviewed(repository, head);
  const conflicts = await mergeIn(repository, tip, base.branch);
  if (conflicts.length) throw conflictWith(base, conflicts);
  const merged = await commitOf(repository, "HEAD");
  if ((await treeOf(repository, merged)) !== tree) {
    throw new Refusal(
      "conflict",
      `A hook changed files while ${base.branch} was brought in. Review them, and merge again.`,
    );
  }
  await requireReviewed(repository, merged);
  return merged;
}

/** The commit has the checked tree, and keeps the base's own commits on its line of first parents. */
async function commitToLand(
  { repository, squash }: Landing,
  base: Base,
  merge: Merge & { branch: string },
): Promise<string> {
  const { branch, head, tip, tree } = merge;
  const line = await repository.ask("rev-list", "--first-parent", "--parents", head, `^${tip}`, "--");
  if (!squash && line.split("\n").at(-1)?.split(" ")[1] === tip) return head;
  const own = ["log", "--no-merges", "--no-show-signature", "--reverse", "-z", "--format=%B", head, `^${tip}`, "--"];
  const message = squash
    ? squash(
        (await repository.ask(...own))
          .split("\0")
          .map((each) => each.trim())
          .filter(Boolean),
      )
    : `Merge ${branch} into ${base.branch}`;
  const signs = (await repository.ask("config", "--type=bool", "--get", "commit.gpgSign")) === "true";
  const args = ["commit-tree", ...(signs ? ["--gpg-sign"] : []), "-p", tip, ...(squash ? [] : ["-p", head]), tree];
  const { output } = await repository.run(args, { input: `${message}\n`, silenceMs: HOOK_SILENCE_MS });
  return output.toString().trim();
}

/** Returns false, and changes nothing, if the base is no longer at `tip`. */
async function moveBase(landing: Landing, base: Base, tip: string, commit: string): Promise<boolean> {
  const { repository } = landing;
  const ref = `refs/heads/${base.branch}`;
  // A checkout's files must move with its branch, or they would show the merge reversed.
  const moved = await inBaseCheckout(landing, base, async (holder) => {
    if ((await commitOf(holder, ref)) !== tip) return false;
    await requireRoom(holder, base, commit);
    await runMerge(holder, base.branch, ["--ff-only", commit]);
    return true;
  }).catch(async (error) => ((await isAncestor(repository, commit, ref)) ? true : Promise.reject(error)));
  if (moved !== undefined) return moved;

  const current = await commitOf(repository, ref);
  if (current && current !== tip) return false;
  await repository.run(["update-ref", "-m", "merge: landed by Reins", ref, commit, current]);
  if (!current)
    await repository.run(["branch", `--set-upstream-to=${base.ref}`, "--", base.branch], { answers: () => true });
  return true;
}

/** Returns nothing if the base is checked out nowhere. */
async function inBaseCheckout<Result>(landing: Landing, base: Base, work: (holder: Repository) => Promise<Result>) {
  const [root, ...others] = await checkoutsOf(landing.repository, base.branch);
  if (others.length) {
    const places = [root, ...others].join(" and ");
    throw new Refusal("conflict", `${base.branch} is checked out in ${places}. Switch all but one to another branch.`);
  }
  return root === undefined ? undefined : landing.inCheckout(root, work);
}

async function requireRoom(holder: Repository, base: Base, tree: string): Promise<void> {
  const checkout = await readCheckout(holder, true);
  if (checkout.operation || checkout.conflicts.length || checkout.branch !== base.branch) {
    const cause = `A ${checkout.operation ?? "merge or a bisection"} is under way on ${base.branch} in ${holder.root}.`;
    throw new Refusal("conflict", `${cause} Finish or abort it there first.`);
  }
  const obstacles = await obstaclesTo(holder, checkout, tree);
  if (obstacles.length) throw overwrites("The merge", obstacles, holder.root);
}
