import type { Environment } from "../../workspace/git.ts";
import type { Repository } from "../../workspace/repository.ts";
import { requireMayRun } from "../../workspace/trust.ts";
import { planWorktree, type WorktreePlan } from "../../workspace/worktree-plan.ts";
import { type FetchedPullRequest, fetchPullRequest } from "../pull-requests/fetch-pull-request.ts";

/** Fetches a pull request, and decides what its worktree checks out. */
export async function planPullRequest(repository: Repository, number: number, env: Environment, trusted: boolean) {
  await requireMayRun(repository, "Fetching a pull request", trusted);
  const fetched = await fetchPullRequest(repository, number, env);
  return { ...fetched, plan: { ...(await planFetched(repository, fetched)), fork: fetched.fork } };
}

/** A local branch of the request's name is never reset, since it may hold work that was not pushed. */
async function planFetched(repository: Repository, fetched: FetchedPullRequest): Promise<WorktreePlan> {
  const { pr, base, upstream } = fetched;
  const branch = pr.branch ?? `pr-${pr.number}`;
  const isLocal = await repository.ask("rev-parse", "--quiet", "--verify", `refs/heads/${branch}`);
  if (!isLocal && !upstream) return { branch, start: pr.head, existed: false, base };
  const plan = await planWorktree(repository, { branch: isLocal ? branch : upstream, base });
  const lacks = isLocal && (await repository.ask("rev-list", "-1", pr.head, `^${isLocal}`));
  return { ...plan, warning: lacks ? `Your branch ${branch} lacks commits of pull request #${pr.number}.` : undefined };
}
