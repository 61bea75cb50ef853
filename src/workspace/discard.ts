import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../protocol/refusal.ts";
import type { WorkspaceRecord } from "../protocol/workspace.ts";
import { findBase } from "./base.ts";
import { readCheckout, uncommittedIn } from "./checkout-state.ts";
import { checkoutsOf } from "./checkouts.ts";
import { commitOf } from "./commit-graph.ts";
import { forkTracking } from "./destination.ts";
import { Disk, stampOf } from "./disk.ts";
import { type Environment, shown } from "./git.ts";
import { isMerged, isSquashed, mergedTips } from "./merged.ts";
import type { Repository } from "./repository.ts";
import { submodulesHoldNoWork } from "./submodules.ts";

/** The work of a branch that was squashed earlier is looked for among this many of its latest commits. */
const SQUASH_SEARCH = 20;

/** Each uncommitted path has a stamp, which differs once the file has been written to. */
export type FileLosses = { uncommitted: Map<string, string>; ignored: string[] };

export type BranchLosses = {
  /** This branch would be deleted, from the commit `tip`. */
  branch: string | null;
  tip: string;
  keptBranch: string | null;
  merged: boolean;
  commits: { id: string; subject: string }[];
};

/** Returns the files that exist only in this checkout and its submodules. */
export async function fileLosses(repository: Repository, env: Environment): Promise<FileLosses> {
  const { root } = repository;
  if (existsSync(join(repository.gitDir, "locked"))) {
    throw new Refusal("conflict", `The worktree is locked. Unlock it with \`git worktree unlock ${root}\`.`);
  }
  const config = await repository.withoutFilters();
  const list = (...args: string[]) => repository.list(args, { config });
  const [checkout, index, status] = await Promise.all([
    readCheckout(repository, false),
    list("ls-files", "-z", "-v", "--stage"),
    list(
      "status",
      "--porcelain",
      "-z",
      "--no-renames",
      "--untracked-files=normal",
      "--ignored",
      "--ignore-submodules=all",
    ),
  ]);
  const disk = new Disk(root);
  const pathOf = (line: string) => line.slice(line.indexOf("\t") + 1);
  // Git has been told to overlook changes to these files, so it can't say that they have none.
  const overlooked = index.filter((line) => /^[a-zS]/.test(line) && disk.stat(pathOf(line))).map(pathOf);
  const losses: FileLosses = {
    uncommitted: new Map(
      [...uncommittedIn(checkout), ...overlooked].map((path) => [shown(path), stampOf(disk.stat(path))]),
    ),
    ignored: status.filter((line) => line.startsWith("!!")).map((line) => shown(line.slice(3))),
  };
  if (!(await submodulesHoldNoWork(repository, index, env))) {
    const folders = index.filter((line) => line.startsWith("160000", 2)).map((line) => `${shown(pathOf(line))}/`);
    for (const folder of folders.length ? folders : [join(repository.gitDir, "modules")])
      losses.uncommitted.set(folder, "");
  }
  return losses;
}

/** `made` is the branch that Reins made for the worktree at `path`, and `head` and `current` are what that has checked out. */
export async function branchLosses(
  repository: Repository,
  worktree: { path: string; made: string | null; head: string; current: string | null },
  record: WorkspaceRecord,
  alsoDeleted: string[] = [],
): Promise<BranchLosses> {
  const { path, made, head, current } = worktree;
  const base = await findBase(repository, record.base);
  const own = made && current && (await wasRenamed(repository, made, current)) ? current : made;
  const tip = own ? await commitOf(repository, `refs/heads/${own}`) : "";
  const isInUse = own && (own === base?.branch || (await checkoutsOf(repository, own)).some((root) => root !== path));
  const branch = tip && !isInUse ? own : null;
  const kept = current !== branch && current && (await commitOf(repository, `refs/heads/${current}`)) ? current : null;
  const name = kept ?? branch;
  const merged =
    !!base &&
    !!name &&
    name !== base.branch &&
    (await isMerged(repository, { branch: name, head: head || tip, base, record }));

  // A remote's copy of the branch does not count, as it may have been deleted since the last fetch.
  const going = branch ? [branch, ...alsoDeleted] : alsoDeleted;
  const except = (prefix: string) => going.map((each) => `--exclude=${prefix}${each}`);
  const others = [...except(""), "--branches", ...except("*/"), "--remotes", "--tags"];
  const safe = [...(merged ? [head || tip] : []), ...mergedTips(record.pr)];
  const tips = [head, branch && tip].filter((each): each is string => !!each);
  const unmerged = async () => {
    const args = ["rev-list", "--ignore-missing", "--topo-order", "--no-commit-header", "--format=%H %s"];
    const lines = (await repository.ask(...args, ...tips, "--not", ...others, ...safe, "--"))
      .split("\n")
      .filter(Boolean);
    return lines.map((line) => ({ id: line.split(" ", 1)[0] ?? "", subject: line.replace(/^\w+ ?/, "") }));
  };
  for (const { id } of base ? (await unmerged()).slice(0, SQUASH_SEARCH) : []) {
    if (!base || !(await isSquashed(repository, id, base))) continue;
    safe.push(id);
    break;
  }
  return { branch, tip, keptBranch: kept, merged, commits: await unmerged() };
}

async function wasRenamed(repository: Repository, from: string, to: string): Promise<boolean> {
  if (from === to || !(await commitOf(repository, `refs/heads/${to}`))) return false;
  const log = await repository.ask(
    "log",
    "--walk-reflogs",
    "--no-show-signature",
    "--format=%gs",
    `refs/heads/${to}`,
    "--",
  );
  return log.includes(`renamed refs/heads/${from} to `);
}

/** Git refuses if the branch is no longer at `tip`. */
export async function deleteBranch(repository: Repository, branch: string, tip: string): Promise<void> {
  await repository.inert(["update-ref", "-d", `refs/heads/${branch}`, tip]);
  await repository.inert(["update-ref", "-d", forkTracking(branch)]);
  await repository.inert(["config", "--local", "--remove-section", `branch.${branch}`], { answers: () => true });
}
