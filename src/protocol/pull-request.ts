import type { PullRequest } from "./workspace.ts";

export const MERGE_METHODS = ["squash", "merge", "rebase"] as const;

export type MergeMethod = (typeof MERGE_METHODS)[number];

/** The `id` of a comment changes when its text does. Only a comment on code has a `place`, such as `src/a.ts:12`. */
export type ReviewComment = { id: string; author: string; text: string; place?: string };

export type PullRequestDetails = PullRequest & {
  title: string;
  base: string;
  review: "approved" | "changes requested" | "required" | null;
  /** This says why GitHub would not merge it now. */
  blockedBecause?: string;
  /** The repository allows these, and the first is the person's usual one. */
  mergeMethods: MergeMethod[];
  /** These leave out threads that are resolved, and comments that are hidden. */
  comments: ReviewComment[];
  /** GitHub has more checks or comments than are listed. */
  clipped: boolean;
};

/** A new request would start with this. */
export type PullRequestProposal = {
  title: string;
  body: string;
  branch: string;
  base: string;
  /** The request goes to this repository, such as `github.com/acme/shop`. */
  repository: string;
  /** This says why Reins can only push and give the forge's page. */
  pageOnlyBecause?: string;
};

export type PullRequestView =
  /** `unpushed` is set if the workspace has commits that the request lacks. */
  { pr: PullRequestDetails; unpushed: boolean } | { pr: null; proposal: PullRequestProposal };

export type CreatedPullRequest = { pr: PullRequestDetails } | { pr: null; page: string; because: string };

export function isOpen({ state }: Pick<PullRequest, "state">): boolean {
  return state === "open" || state === "draft";
}

/** Returns words such as "1 failed, 2 passed". */
export function checksSummary({ checks }: Pick<PullRequest, "checks">): string {
  const counts = (["failed", "pending", "passed", "skipped"] as const).flatMap((state) => {
    const { length } = checks.filter((check) => check.state === state);
    return length ? `${length} ${state}` : [];
  });
  return counts.join(", ") || "none";
}

/** A request stays open after a merge if its base has a merge queue. */
export const QUEUED_NOTE = "GitHub has accepted the merge, and carries it out when its merge queue gets there.";
