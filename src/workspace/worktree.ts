import { existsSync } from "node:fs";
import { copyFile, mkdir, readFile, readlink, rm, symlink, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { countFiles, type Worktree, type WorktreeState } from "../protocol/changes.ts";
import { followFork } from "./destination.ts";
import { Disk } from "./disk.ts";
import { type Environment, onDisk, parentsOf, records, shown } from "./git.ts";
import { Repository, untrustedPrograms } from "./repository.ts";
import { isUnlinked } from "./repository-root.ts";
import { emptySubmodules, submodulesHoldNoWork } from "./submodules.ts";
import type { WorktreePlan } from "./worktree-plan.ts";

type Setting = { env: Environment; trusted: boolean };

/** This file lies beside a worktree that archiving removed. It names the commit and the branch that were checked out there. */
const markOf = ({ path }: Worktree) => `${path}.archived`;

/** Checks out what was planned. Returns the folder there that corresponds to the one that `repository` was found from. */
export async function addWorktree(
  repository: Repository,
  path: string,
  plan: WorktreePlan,
  { trusted, withChanges }: { trusted: boolean; withChanges: boolean },
): Promise<string> {
  const { branch, start, existed } = plan;
  // A new branch that tracked its base would be pushed onto that base.
  const args = start ? [existed ? "--track" : "--no-track", "-b", branch, "--", path, start] : ["--", path, branch];
  try {
    await checkOut(repository, args, trusted);
    if (plan.fork) await followFork(repository, branch, plan.fork);
    if (withChanges) await copyChanges(repository, path);
    const cwd = join(path, relative(repository.root, repository.cwd));
    await mkdir(cwd, { recursive: true });
    return cwd;
  } catch (error) {
    await discardWorktree(repository, path, plan);
    throw error;
  }
}

/** Removes a worktree that no chat ever had, and its branch if that was made for it and has not moved. */
export async function discardWorktree(
  repository: Repository,
  path: string,
  { branch, start }: Pick<WorktreePlan, "branch" | "start">,
): Promise<void> {
  await repository.inert(["worktree", "remove", "--force", path], { answers: () => true });
  if (!start) return;
  const [tip, first] = await Promise.all(
    [`refs/heads/${branch}`, start].map((ref) => repository.ask("rev-parse", "--quiet", "--verify", ref)),
  );
  if (tip === first) await repository.inert(["branch", "--delete", "--force", branch], { answers: () => true });
}

export function presenceOf(worktree: Worktree): WorktreeState["state"] {
  if (existsSync(worktree.path)) return "present";
  return existsSync(markOf(worktree)) ? "archived" : "missing";
}

export async function inspectWorktree(worktree: Worktree, env: Environment): Promise<WorktreeState> {
  const state = presenceOf(worktree);
  if (state !== "present") return { state, ignored: [] };
  const isForgotten =
    !existsSync(join(worktree.path, ".git")) || (existsSync(worktree.source) && isUnlinked(worktree.path));
  if (isForgotten) return { state, ignored: [], keptBecause: "git no longer knows it" };
  const repository = await Repository.find(worktree.path, env).catch((error) =>
    existsSync(worktree.source) ? Promise.reject(error) : undefined,
  );
  if (!repository)
    return { state, ignored: [], keptBecause: "its repository has moved or is gone", lostRepository: true };
  const index = records((await repository.inert(["ls-files", "-z", "-v", "--stage"])).output);
  const disk = new Disk(worktree.path);
  const pathOf = (line: string) => line.slice(line.indexOf("\t") + 1);
  if (!(await submodulesHoldNoWork(repository, index, env))) {
    return { state, ignored: [], keptBecause: "it has submodules, which may hold work of their own" };
  }
  const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored"];
  // The status would otherwise run in each submodule, with that one's own settings.
  args.push("--ignore-submodules=dirty");
  const lines = records((await repository.inert(args, { config: await repository.withoutFilters() })).output);
  const ignored = lines.filter((line) => line.startsWith("!!")).map((line) => shown(line.slice(3)));
  const kept = (keptBecause: string) => ({ state, ignored, keptBecause });
  if (lines.length > ignored.length)
    return kept(`it has uncommitted changes in ${countFiles(lines.length - ignored.length)}`);
  if (index.some((line) => /^[a-zS]/.test(line) && disk.stat(pathOf(line)))) {
    return kept("git has been told to overlook changes to some of its files");
  }
  if (
    !(await repository.ask("for-each-ref", "--count=1", "--contains=HEAD", "refs/heads", "refs/tags", "refs/remotes"))
  ) {
    return kept("it has commits that are on no branch");
  }
  const underWay = ["rebase-merge", "rebase-apply", "MERGE_HEAD", "BISECT_LOG", "sequencer"];
  if (underWay.some((name) => existsSync(join(repository.gitDir, name))))
    return kept("a rebase, merge or bisection is under way");
  return existsSync(join(repository.gitDir, "locked")) ? kept("it is locked") : { state, ignored };
}

/** Removes the folder and keeps the branch. Without `force`, git checks once more that nothing is uncommitted. */
export async function removeWorktree(worktree: Worktree, env: Environment, { force = false } = {}): Promise<void> {
  const repository = await Repository.find(worktree.path, env);
  const head = [await repository.ask("rev-parse", "HEAD"), await repository.currentBranch()];
  if (!force) await emptySubmodules(repository, env);
  await writeFile(markOf(worktree), head.join("\n"));
  const config = { ...(await repository.withoutFilters()), "status.showUntrackedFiles": "normal" };
  const common = await repository.ask("rev-parse", "--path-format=absolute", "--git-common-dir");
  const remove = ["worktree", "remove", ...(force ? ["--force"] : []), worktree.path];
  await repository.inert(remove, { config, cwd: common }).catch(async (error) => {
    await forgetWorktree(worktree);
    throw error;
  });
}

/** Returns what was checked out in a worktree that archiving removed. */
export async function archivedHead(worktree: Worktree): Promise<{ commit: string; branch?: string }> {
  const [commit = "", branch] = (await readFile(markOf(worktree), "utf8")).split("\n");
  return { commit, branch };
}

export async function restoreWorktree(
  worktree: Worktree,
  cwd: string,
  setting: Setting & { skipsHooks?: boolean },
): Promise<void> {
  const { commit, branch } = await archivedHead(worktree);
  const repository = await Repository.find(worktree.source, setting.env);
  // A branch is often deleted once it has been merged.
  const isGone = branch && !(await repository.ask("rev-parse", "--quiet", "--verify", `refs/heads/${branch}`));
  const args = isGone ? ["-b", branch, "--", worktree.path, commit] : ["--", worktree.path, branch || commit];
  await checkOut(setting.skipsHooks ? repository.withoutHooks() : repository, args, setting.trusted);
  await mkdir(cwd, { recursive: true });
  await forgetWorktree(worktree);
}

export function forgetWorktree(worktree: Worktree): Promise<void> {
  return rm(markOf(worktree), { force: true });
}

async function checkOut(repository: Repository, args: string[], trusted: boolean): Promise<void> {
  const add = ["worktree", "add", "--quiet", ...args];
  if (trusted) return void (await repository.run(add));
  // Without its filters, the files would not be what the person expects.
  const filters = (await repository.programSettings()).filter((key) => /^(filter|includeif)\./.test(key));
  if (filters.length) throw untrustedPrograms("A checkout", filters);
  await repository.inert(add);
}

/** Copies what is not committed, since a fork's conversation takes that for granted. */
async function copyChanges(repository: Repository, target: string): Promise<void> {
  const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"];
  const { output } = await repository.inert(args, { config: await repository.withoutFilters() });
  const paths = records(output)
    .map((line) => line.slice(3))
    .filter((path) => !path.endsWith("/"));
  const source = new Disk(repository.root);
  for (const path of paths) {
    if (!new Disk(target).obstacle(path)) await rm(onDisk(target, path), { force: true, recursive: true });
  }
  for (const path of paths) {
    const stats = source.stat(path);
    if (!stats || stats.isDirectory() || new Disk(target).obstacle(path)) continue;
    const [from, to] = [onDisk(repository.root, path), onDisk(target, path)];
    await mkdir(onDisk(target, parentsOf(path).at(-1) ?? "."), { recursive: true });
    if (stats.isSymbolicLink()) await symlink(await readlink(from, "buffer"), to);
    else if (stats.isFile()) await copyFile(from, to);
  }
}
