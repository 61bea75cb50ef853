import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Disk } from "./disk.ts";
import { type Environment, onDisk, shown } from "./git.ts";
import { Repository } from "./repository.ts";

const GITLINK = /^. 160000 (\w+) \d\t(.*)$/s;

/** `index` holds the records of `git ls-files -z -v --stage`. This returns the submodules whose folders hold anything. */
function filledSubmodules(root: string, index: string[]): { path: string; commit: string }[] {
  const disk = new Disk(root);
  return index.flatMap((line) => {
    const [, commit = "", path] = GITLINK.exec(line) ?? [];
    return path && !disk.everyLeaf(path, (leaf) => leaf === path) ? [{ path, commit }] : [];
  });
}

function indexOf(repository: Repository): Promise<string[]> {
  return repository.list(["ls-files", "-z", "-v", "--stage"]);
}

/**
 * A worktree has clones of its own of the submodules, which go with it. This tells whether each is only what its remote
 * has: at the recorded commit, with no change, ignored file, stash or commit of its own.
 */
export async function submodulesHoldNoWork(
  repository: Repository,
  index: string[],
  env: Environment,
): Promise<boolean> {
  const clones = new Set(await clonesIn(join(repository.gitDir, "modules")));
  for (const { path, commit } of filledSubmodules(repository.root, index)) {
    const folder = join(repository.root, shown(path));
    const submodule = existsSync(join(folder, ".git")) && (await Repository.find(folder, env).catch(() => undefined));
    if (!submodule || !clones.delete(submodule.gitDir) || !(await isPristine(submodule, commit, env))) return false;
  }
  // A clone that is no longer checked out may still have commits.
  return !clones.size;
}

async function isPristine(submodule: Repository, commit: string, env: Environment): Promise<boolean> {
  const status = ["status", "--porcelain", "--untracked-files=normal", "--ignored", "--ignore-submodules=dirty"];
  const own = ["--max-count=1", "HEAD", "--branches", "--glob=refs/stas[h]", "--not", "--remotes"];
  const index = await indexOf(submodule);
  return (
    (await submodule.ask("rev-parse", "HEAD")) === commit &&
    index.every((line) => line.startsWith("H")) &&
    !(await submodule.inert(status, { config: await submodule.withoutFilters() })).output.length &&
    !(await submodule.ask("rev-list", ...own)) &&
    submodulesHoldNoWork(submodule, index, env)
  );
}

/** A submodule's name may have slashes, so its clone may lie several folders down. */
async function clonesIn(folder: string): Promise<string[]> {
  if (existsSync(join(folder, "HEAD"))) return [folder];
  const names = await readdir(folder).catch(() => []);
  return (await Promise.all(names.map((name) => clonesIn(join(folder, name))))).flat();
}

/**
 * Git removes no worktree that has submodules, short of `--force`, which would skip its other checks too. `git submodule
 * deinit` is no help, since it also changes the main checkout's settings.
 */
export async function emptySubmodules(repository: Repository, env: Environment): Promise<void> {
  const clones = join(repository.gitDir, "modules");
  if (!existsSync(clones)) return;
  const index = await indexOf(repository);
  if (!(await submodulesHoldNoWork(repository, index, env))) return;
  for (const { path } of filledSubmodules(repository.root, index)) {
    await rm(onDisk(repository.root, path), { recursive: true });
    await mkdir(onDisk(repository.root, path));
  }
  await rm(clones, { recursive: true });
}
