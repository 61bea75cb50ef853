import type { BranchState, CheckState, PullRequest } from "./workspace.ts";

/** A list shows this much of a workspace. It is stored, so that drawing a list starts no process. */
export type Overview = Pick<BranchState, "branch" | "additions" | "deletions"> & {
  root: string;
  /** This is said only of a worktree: it holds work that its base lacks, or its base has all that it did. */
  work: "unmerged" | "merged" | null;
  hasConflicts: boolean;
  hasUnpushedBase: boolean;
  /** The merge queue took it at this time, and landed it. */
  landedAt: number | null;
  check: CheckState["state"] | null;
  pr: (Pick<PullRequest, "number" | "state"> & { isFailing: boolean }) | null;
};
