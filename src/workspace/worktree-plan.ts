import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { behindText } from "../protocol/project-start.ts";
import { Refusal } from "../protocol/refusal.ts";
import { freeBranchName, slugOf } from "./branch-name.ts";
import type { ForkBranch } from "./destination.ts";
import type { Repository } from "./repository.ts";
import { listBranches } from "./starting-points.ts";

export type WorktreeRequest = {
  /** A new branch starts here, and the work lands here. The default is what is checked out now. */
  base?: string;
  /** This branch is checked out if it exists, here or on a remote, and is made otherwise. */
  branch?: string;
  /** The branch has to be new, and starts at this commit even if `base` has moved on. */
  commit?: string;
  /** A branch that has no name is named after this. */
  task?: string;
  /** That name ends with this, which tells several attempts at the task apart. */
  number?: number;
};

export type WorktreePlan = {
  branch: string;
  /** The branch has to be made from this commit or remote branch. Without it, the branch exists. */
  start?: string;
  /** The branch, or the remote one that it tracks, holds work from before this worktree. */
  existed: boolean;
  base?: string;
  /** The branch is that of a pull request, which comes from here. */
  fork?: ForkBranch;
  /** This says that the work starts from something older than its remote has. */
  warning?: string;
};

/** Decides what a new worktree checks out, and refuses bad input. It changes nothing. */
export async function planWorktree(
  repository: Repository,
  request: WorktreeRequest,
  reservedNames: string[] = [],
): Promise<WorktreePlan> {
  const [refs, remotes, current] = await Promise.all([
    repository.ask("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes").then(lines),
    repository.ask("remote").then(lines),
    repository.currentBranch(),
    request.branch !== undefined && requireBranchName(repository, request.branch),
  ]);
  remotes.sort((a, b) => Number(b === "origin") - Number(a === "origin"));
  const known = new Set(refs);
  const refOf = (name: string) =>
    [`refs/heads/${name}`, `refs/remotes/${name}`, ...remotes.map((remote) => `refs/remotes/${remote}/${name}`)].find(
      (ref) => known.has(ref),
    );
  const nameOf = (ref: string) => {
    const prefixes = ["refs/heads/", ...remotes.map((remote) => `refs/remotes/${remote}/`)];
    return ref.slice(prefixes.find((prefix) => ref.startsWith(prefix))?.length);
  };
  // A remote's HEAD is no branch to land on, so it stands for the one that it points at.
  const pointedAt =
    known.has(`refs/remotes/${request.base}`) &&
    request.base?.endsWith("/HEAD") &&
    (await repository.ask("symbolic-ref", "--quiet", "--short", `refs/remotes/${request.base}`));
  const named = request.base === "HEAD" ? undefined : pointedAt || request.base;
  const baseRef = named === undefined ? "HEAD" : (refOf(named) ?? named);

  const existing = request.branch && refOf(request.branch);
  if (existing) {
    if (request.commit) throw new Refusal("conflict", `The branch "${request.branch}" exists. Choose another name.`);
    if (named !== undefined) await requireCommit(repository, baseRef);
    const branch = nameOf(existing);
    const local = await findBranch(repository, branch);
    if (local?.checkedOutAt) throw checkedOutElsewhere(branch, local.checkedOutAt);
    return {
      branch,
      start: local ? undefined : existing,
      existed: true,
      base: named,
      warning: local && behindText(local),
    };
  }

  const base = named ?? (current || undefined);
  const [start, local] = await Promise.all([
    request.commit ?? requireCommit(repository, baseRef),
    base !== undefined && known.has(`refs/heads/${base}`) ? findBranch(repository, base) : undefined,
  ]);
  const slug = [slugOf(request.task ?? "") || randomUUID().slice(0, 8), request.number].filter(Boolean).join("-");
  const branch = request.branch ?? freeBranchName(slug, [...refs.map(nameOf), ...reservedNames]);
  const ref = `refs/heads/${branch}`;
  const obstacle = refs.find((other) => other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`));
  if (obstacle) {
    const message = `Git can't have a branch "${branch}" beside "${nameOf(obstacle)}". Choose another name.`;
    throw new Refusal("conflict", message);
  }
  return { branch, start, existed: false, base, warning: local && behindText(local) };
}

function lines(text: string): string[] {
  return text.split("\n").filter(Boolean);
}

async function findBranch(repository: Repository, branch: string) {
  return (await listBranches(repository, [`refs/heads/${branch}`])).find(({ name }) => name === branch);
}

async function requireBranchName(repository: Repository, name: string): Promise<void> {
  const refuse = (reason: string) =>
    new Refusal("invalid", `${JSON.stringify(name)} can't be a branch's name: ${reason}. Choose another.`);
  if (name.startsWith("-")) throw refuse("it begins with a dash");
  if (/^(HEAD|@|refs\/.*)$/.test(name)) throw refuse("git has its own meaning for it");
  if (
    name.includes("\0") ||
    (await repository.ask("check-ref-format", "--normalize", `refs/heads/${name}`)) !== `refs/heads/${name}`
  ) {
    throw refuse('git allows no space, "..", "@{" or any of ~^:?*[\\ in one, and no ".", "/" or ".lock" at its end');
  }
}

async function requireCommit(repository: Repository, ref: string): Promise<string> {
  const args = ["rev-parse", "--quiet", "--verify", `${ref}^{commit}`];
  const found = /^[-^]|\0/.test(ref) ? undefined : await repository.inert(args, { answers: () => true });
  if (found?.code === 0) return found.output.toString().trim();
  if (ref === "HEAD") {
    const message = "The repository has no commit yet, so a worktree has nothing to start from. Commit first.";
    throw new Refusal("conflict", message);
  }
  const remedy = "Check its spelling, or run `git fetch` if it is new on the remote.";
  throw new Refusal("not-found", `The base ${JSON.stringify(ref)} is no branch, tag or commit here. ${remedy}`);
}

function checkedOutElsewhere(branch: string, path: string): Refusal {
  const remedy = existsSync(path)
    ? "Start the chat in that folder, or make a new branch with this one as its base."
    : "That folder is gone, so run `git worktree prune` first.";
  return new Refusal("conflict", `The branch ${branch} is already checked out in ${path}. ${remedy}`);
}
