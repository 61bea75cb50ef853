import { existsSync } from "node:fs";
import type { Worktree } from "../protocol/changes.ts";
import { Refusal } from "../protocol/refusal.ts";
import { commitOf } from "./commit-graph.ts";
import type { Environment } from "./git.ts";
import { Repository } from "./repository.ts";
import { archivedHead } from "./worktree.ts";

const commonFolder = (repository: Repository) =>
  repository.ask("rev-parse", "--path-format=absolute", "--git-common-dir");

/** Throws unless `worktree.source` lies in the repository that the worktree was made from. */
export async function requireOwnRepository(worktree: Worktree, env: Environment): Promise<void> {
  const repository = await Repository.find(worktree.source, env);
  if (await isOwn(repository, worktree, env)) return;
  const remedy = "Name the new place of the repository that it was made from.";
  throw new Refusal("invalid", `This chat works in a worktree, which is not one of ${worktree.source}. ${remedy}`);
}

async function isOwn(repository: Repository, worktree: Worktree, env: Environment): Promise<boolean> {
  if (!existsSync(worktree.path)) {
    const { commit } = await archivedHead(worktree);
    return Boolean(await commitOf(repository, commit));
  }
  if (repository.root === worktree.path) return false;
  // A copy of a repository lists its worktrees too, and must not take one from the original.
  const linked = await Repository.find(worktree.path, env).catch(() => undefined);
  if (linked) return (await commonFolder(linked)) === (await commonFolder(repository));
  return (await repository.ask("worktree", "list", "--porcelain")).split("\n").includes(`worktree ${worktree.path}`);
}

/** Links a worktree to its repository again, after that was renamed. */
export async function repairWorktree({ path, source }: Worktree, env: Environment): Promise<void> {
  if (existsSync(path)) await (await Repository.find(source, env)).inert(["worktree", "repair"]);
}
