import { Refusal } from "../../protocol/refusal.ts";
import type { PullRequest } from "../../protocol/workspace.ts";
import { findBase } from "../../workspace/base.ts";
import { commitOf } from "../../workspace/commit-graph.ts";
import type { ForkBranch } from "../../workspace/destination.ts";
import type { Environment } from "../../workspace/git.ts";
import { overNetwork } from "../../workspace/remotes.ts";
import type { Repository } from "../../workspace/repository.ts";
import { forgeOf, siblingAddress, targetRemote } from "./forge.ts";
import { GitHub } from "./github.ts";
import { summaryOf } from "./github-schema.ts";

export type FetchedPullRequest = {
  /** This belongs in the workspace's record. Its `branch` is the local name to use, and its `head` has been fetched. */
  pr: PullRequest;
  title: string;
  /** This is the request's base, such as `origin/main`. */
  base: string;
  /** The local branch should track this one, such as `origin/fix`. A request from a fork has none. */
  upstream?: string;
  /** Anyone may have written its files, so the project's trust must not pass to them. */
  fromFork: boolean;
  /** A push has to go here to reach a fork's request. */
  fork?: ForkBranch;
};

/**
 * Looks a request up, and fetches its commits and its base. It makes no local branch. A fetch obeys the repository's
 * settings, so the caller checks the folder's trust first.
 */
export async function fetchPullRequest(
  repository: Repository,
  number: number,
  env: Environment,
): Promise<FetchedPullRequest> {
  const remote = await targetRemote(repository, (await findBase(repository, undefined))?.remote);
  const request = await (await GitHub.at(await forgeOf(repository, remote, env), env)).read(number);
  const { headRefName, baseRefName, isCrossRepository: fromFork, title, state } = request;
  if (state !== "OPEN") {
    throw new Refusal("conflict", `Pull request #${number} is ${state.toLowerCase()}. Start from its base instead.`);
  }
  const tracking = (branch: string) => `+refs/heads/${branch}:refs/remotes/${remote}/${branch}`;
  const head = fromFork ? `refs/pull/${number}/head` : tracking(headRefName);
  const fetch = ["fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--", remote];
  await overNetwork(repository, [...fetch, head, tracking(baseRefName)], `Could not fetch pull request #${number}.`);
  if (!(await commitOf(repository, request.headRefOid))) {
    throw new Refusal("conflict", `Pull request #${number} changed while it was fetched. Try again.`);
  }
  const source = fromFork && request.headRepository?.nameWithOwner;
  const address = source && (await siblingAddress(repository, remote, source));
  return {
    // A fork's branch may have any name, such as `main`.
    pr: summaryOf(request, fromFork ? `pr-${number}` : headRefName),
    title,
    base: `${remote}/${baseRefName}`,
    upstream: fromFork ? undefined : `${remote}/${headRefName}`,
    fromFork,
    fork: address ? { address, branch: headRefName, head: request.headRefOid } : undefined,
  };
}
