/** A workspace is one checkout: the main one, a worktree, or a plain folder. Several chats may share one. */
export type Workspace = {
  root: string;
  /** This is the root of the main checkout, which names the project. A plain folder is its own project. */
  project: string;
  inRepository: boolean;
};

/** A check's result belongs to one exact tree. */
export type CheckResult = {
  passed: boolean;
  exitCode: number | null;
  /** This is the git tree that was checked, uncommitted work included. */
  tree: string;
  command: string;
  /** This job has the whole log. */
  job: string;
  at: number;
};

export type CheckState = { state: "running"; job: string } | (CheckResult & { state: "passed" | "failed" | "stale" });

export type PullRequest = {
  number: number;
  url: string;
  state: "open" | "draft" | "merged" | "closed";
  checks: { name: string; state: "pending" | "passed" | "failed" | "skipped"; url?: string }[];
  /** The request's branch was at this commit when the forge was last asked. */
  head: string;
};

/** This is what git says of a workspace's branch. */
export type BranchState = {
  /** This is `null` on a detached HEAD. */
  branch: string | null;
  /** The branch lands on this one. It is `null` for a workspace that is on its project's own base. */
  base: string | null;
  /** These two count commits against the base. */
  ahead: number;
  behind: number;
  /** This counts files, untracked ones included. */
  uncommitted: number;
  conflicts: string[];
  check: CheckState | null;
  pr: PullRequest | null;
};

/** Reins keeps this of a workspace, beside what git knows. */
export type WorkspaceRecord = {
  /** The workspace's branch began from this ref, as a person named it or as it was checked out then. */
  base?: string;
  check?: CheckResult;
  pr?: PullRequest;
};

/** Reins keeps this of a project, for all its workspaces. */
export type ProjectRecord = {
  /** "Always allow in this project" has added these. */
  rules?: string[];
};
