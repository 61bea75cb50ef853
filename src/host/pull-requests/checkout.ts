import { Refusal } from "../../protocol/refusal.ts";
import type { Workspace } from "../../protocol/workspace.ts";
import { type Base, findBase } from "../../workspace/base.ts";
import { commitOf, isAncestor } from "../../workspace/commit-graph.ts";
import { destinationOf, pushRemote } from "../../workspace/destination.ts";
import type { Repository } from "../../workspace/repository.ts";
import type { Services } from "../rpc/handler.ts";
import { type ForgeRepository, forgeOf, targetRemote } from "./forge.ts";
import { type GitHubPullRequest, includesCommit } from "./github-schema.ts";

/** The branch is pushed to `source`, and its request goes to `target`. They differ for a person who works in a fork. */
export type Checkout = {
  workspace: Workspace;
  repository: Repository;
  branch: string;
  head: string;
  /** The remote's branch is at this commit, as far as git knows. */
  pushed: string;
  /** The branch is that of someone's pull request, and is pushed to their fork. */
  followsFork: boolean;
  base?: Base;
  source: ForgeRepository;
  target: ForgeRepository;
};

export async function readCheckout(
  { journal, workspaces, histories }: Pick<Services, "journal" | "workspaces" | "histories">,
  workspace: Workspace,
): Promise<Checkout> {
  const repository = await workspaces.repository(workspace);
  const [branch, head, base] = await Promise.all([
    repository.currentBranch(),
    commitOf(repository, "HEAD"),
    findBase(repository, journal.workspaces.get(workspace.root).base),
  ]);
  if (!head) throw new Refusal("conflict", "The repository has no commit yet. Commit first.");
  if (!branch) throw new Refusal("conflict", "No branch is checked out. Make one with `git switch -c NAME`.");
  const [to, from] = await Promise.all([targetRemote(repository, base?.remote), pushRemote(repository, branch, base)]);
  const target = await forgeOf(repository, to, histories.env);
  const source = !from || from === to ? target : await forgeOf(repository, from, histories.env);
  const destination = await destinationOf(repository, branch, base);
  const pushed = destination ? await commitOf(repository, destination.tracking) : "";
  return { workspace, repository, branch, head, pushed, followsFork: !!destination?.isFork, base, source, target };
}

export function requireBase({ branch, base }: Checkout): Base {
  if (base && base.branch !== branch) return base;
  const cause = base ? `This chat works on ${branch} itself` : `No base was found for ${branch}`;
  throw new Refusal("conflict", `${cause}, so there is nothing to request. Start a chat in a worktree, from the base.`);
}

/** A request that has ended is no longer the branch's once that has later commits, which need a new one. */
export async function isCurrent(checkout: Checkout, request: GitHubPullRequest): Promise<boolean> {
  return request.state === "OPEN" || !(await hasUnpushed(checkout, request));
}

export async function hasUnpushed({ repository, head }: Checkout, request: GitHubPullRequest) {
  if (includesCommit(request, head)) return false;
  return !(await isAncestor(repository, head, request.headRefOid));
}
