// This file holds what Reins asks GitHub about a pull request, and reads the answer.
import { createHash } from "node:crypto";
import { z } from "zod";
import { MERGE_METHODS, type PullRequestDetails, type ReviewComment } from "../../protocol/pull-request.ts";
import type { PullRequest } from "../../protocol/workspace.ts";

export const PULL_REQUEST_FRAGMENTS = `
fragment Remark on Comment { id body author { login } }
fragment Request on PullRequest {
  id number url title state isDraft isCrossRepository headRefName headRefOid baseRefName reviewDecision mergeStateStatus
  headRepository { nameWithOwner }
  repository { squashMergeAllowed mergeCommitAllowed rebaseMergeAllowed viewerDefaultMergeMethod }
  history: commits(last: 100) { nodes { commit { oid } } }
  commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) { totalCount nodes {
    ... on StatusContext { name: context result: state url: targetUrl summary: description }
    ... on CheckRun { name conclusion url: detailsUrl summary databaseId checkSuite {
      app { slug } workflowRun { event workflow { name } }
    } }
  } } } } } }
  comments(last: 100) { totalCount nodes { ...Remark isMinimized } }
  reviews(last: 100) { totalCount nodes { ...Remark state } }
  reviewThreads(last: 100) { totalCount nodes {
    isResolved path line originalLine comments(first: 30) { totalCount nodes { ...Remark isMinimized state } }
  } }
}`;

/** GitHub puts `null` in a list in place of what the person may not see. */
export function listOf<Node extends z.ZodType>(node: Node) {
  return z
    .object({ totalCount: z.number().default(0), nodes: z.array(node.nullable()) })
    .transform(({ totalCount, nodes }) => ({
      clipped: totalCount > nodes.length,
      nodes: nodes.filter((each) => each !== null) as z.output<Node>[],
    }));
}

const webUrl = z.url({ protocol: /^https?$/ });

const REMARK = z.object({
  id: z.string(),
  body: z.string(),
  author: z.object({ login: z.string() }).nullable(),
  isMinimized: z.boolean().optional(),
  state: z.string().optional(),
});

const CHECK = z.object({
  name: z.string(),
  result: z.string().optional(),
  conclusion: z.string().nullish(),
  // Anyone who may report a check chooses its link.
  url: webUrl.optional().catch(undefined),
  summary: z.string().nullable(),
  databaseId: z.number().nullish(),
  checkSuite: z
    .object({
      app: z.object({ slug: z.string() }).nullable(),
      workflowRun: z.object({ event: z.string(), workflow: z.object({ name: z.string() }) }).nullable(),
    })
    .optional(),
});

export const PULL_REQUEST = z.object({
  id: z.string(),
  number: z.number(),
  url: webUrl,
  title: z.string(),
  state: z.enum(["OPEN", "MERGED", "CLOSED"]),
  isDraft: z.boolean(),
  isCrossRepository: z.boolean(),
  headRepository: z.object({ nameWithOwner: z.string().regex(/^[\w.-]+\/[\w.-]+$/) }).nullable(),
  headRefName: z.string(),
  headRefOid: z.string().regex(/^[0-9a-f]+$/),
  baseRefName: z.string(),
  reviewDecision: z.string().nullable(),
  mergeStateStatus: z.string(),
  repository: z.object({
    squashMergeAllowed: z.boolean(),
    mergeCommitAllowed: z.boolean(),
    rebaseMergeAllowed: z.boolean(),
    viewerDefaultMergeMethod: z.string(),
  }),
  history: listOf(z.object({ commit: z.object({ oid: z.string() }) })),
  commits: listOf(
    z.object({ commit: z.object({ statusCheckRollup: z.object({ contexts: listOf(CHECK) }).nullable() }) }),
  ),
  comments: listOf(REMARK),
  reviews: listOf(REMARK),
  reviewThreads: listOf(
    z.object({
      isResolved: z.boolean(),
      path: z.string(),
      line: z.number().nullable(),
      originalLine: z.number().nullable(),
      comments: listOf(REMARK),
    }),
  ),
});

export type GitHubPullRequest = z.output<typeof PULL_REQUEST>;
export type GitHubCheck = z.output<typeof CHECK>;

type Check = PullRequest["checks"][number];

/** Any other result is a failure. */
const CHECK_STATES: Record<string, Check["state"]> = {
  SUCCESS: "passed",
  PENDING: "pending",
  EXPECTED: "pending",
  STALE: "pending",
  NEUTRAL: "skipped",
  SKIPPED: "skipped",
};

const STATES = { OPEN: "open", MERGED: "merged", CLOSED: "closed" } as const;

const REVIEWS: Record<string, PullRequestDetails["review"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes requested",
  REVIEW_REQUIRED: "required",
};

const BLOCKS: Record<string, string> = {
  DIRTY: "It conflicts with its base. Update the branch, and push.",
  BEHIND: "It must be up to date with its base. Update the branch, and push.",
  BLOCKED: "The rules of its base are not met yet, such as a review or a required check.",
};

export function stateOfCheck({ result, conclusion }: GitHubCheck): Check["state"] {
  return CHECK_STATES[result ?? conclusion ?? "PENDING"] ?? "failed";
}

/** GitHub also lists the earlier runs of a check that was run again, and only the latest counts. */
export function checksOf({ commits }: GitHubPullRequest): { nodes: GitHubCheck[]; clipped: boolean } {
  const { nodes = [], clipped = false } = commits.nodes[0]?.commit.statusCheckRollup?.contexts ?? {};
  const latest = new Map<string, GitHubCheck>();
  for (const check of nodes) {
    const key = JSON.stringify([check.name, check.checkSuite]);
    if ((check.databaseId ?? 0) >= (latest.get(key)?.databaseId ?? 0)) latest.set(key, check);
  }
  return { nodes: [...latest.values()], clipped };
}

export function includesCommit({ history }: GitHubPullRequest, commit: string): boolean {
  return history.nodes.some((each) => each.commit.oid === commit);
}

/** Returns the part that a workspace's record keeps. `branch` is the local one. */
export function summaryOf(request: GitHubPullRequest, branch: string): PullRequest {
  return {
    number: request.number,
    url: request.url,
    state: request.state === "OPEN" && request.isDraft ? "draft" : STATES[request.state],
    checks: checksOf(request).nodes.map((check) => ({ name: check.name, state: stateOfCheck(check), url: check.url })),
    head: request.headRefOid,
    branch,
  };
}

export function detailsOf(request: GitHubPullRequest, branch: string): PullRequestDetails {
  const { repository, comments, reviews, reviewThreads } = request;
  const allowed = {
    squash: repository.squashMergeAllowed,
    merge: repository.mergeCommitAllowed,
    rebase: repository.rebaseMergeAllowed,
  };
  const isUsual = (method: string) => Number(method === repository.viewerDefaultMergeMethod.toLowerCase());
  const threads = reviewThreads.nodes.filter(({ isResolved }) => !isResolved);
  const lists = [checksOf(request), comments, reviews, reviewThreads, ...threads.map((thread) => thread.comments)];
  return {
    ...summaryOf(request, branch),
    title: request.title,
    base: request.baseRefName,
    review: REVIEWS[request.reviewDecision ?? ""] ?? null,
    blockedBecause: request.isDraft ? "It is a draft. Mark it as ready first." : BLOCKS[request.mergeStateStatus],
    mergeMethods: MERGE_METHODS.filter((method) => allowed[method]).sort((a, b) => isUsual(b) - isUsual(a)),
    comments: [
      ...commentsOf(reviews.nodes),
      ...threads.flatMap(({ comments, path, line, originalLine }) =>
        commentsOf(comments.nodes, [path, line ?? originalLine].filter(Boolean).join(":")),
      ),
      ...commentsOf(comments.nodes),
    ],
    clipped: lists.some(({ clipped }) => clipped),
  };
}

function commentsOf(remarks: z.output<typeof REMARK>[], place?: string): ReviewComment[] {
  return remarks
    .filter(
      ({ body, isMinimized, state }) => body.trim() && !isMinimized && state !== "PENDING" && state !== "DISMISSED",
    )
    .map(({ id, body, author }) => ({
      id: createHash("sha256").update(`${id} ${body}`).digest("base64url"),
      author: author?.login ?? "ghost",
      text: body,
      place,
    }));
}
