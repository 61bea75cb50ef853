import type { MergeEntry, NextStep, Operation } from "./branch.ts";
import type { JobExit, JobSummary } from "./job.ts";
import type { Overview } from "./overview.ts";
import type { Acceptance, CommandTexts } from "./project-commands.ts";
import type { LastChoices } from "./project-start.ts";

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
  /** The tree was another when the check ended, so the result holds for neither. */
  treeChanged?: true;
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
  /** The request belongs to this local branch. */
  branch: string;
  /** The request's branch was at this commit when the forge was last asked. */
  head: string;
  /** The request includes this commit of the workspace, which proves it merged even if `head` was never fetched. */
  includes?: string;
};

/** This is where a push goes, as far as the last fetch told. */
export type RemoteBranch = {
  name: string;
  /** The remote is on a server, and not a folder, so it may take pull requests. */
  isHosted: boolean;
  /** The remote has a branch of this name. */
  exists: boolean;
  unpushed: number;
  /** This counts commits that someone else has pushed to the branch. */
  unpulled: number;
  /** The branch has amended or rebased commits that it had pushed, so only a forced push would work. */
  rewritten: boolean;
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
  /** These files are in conflict, and `unresolved` has those that still need a decision. */
  conflicts: string[];
  unresolved: string[];
  operation: Operation | null;
  /** This is the commit that is checked out. It is empty before the first one. */
  head: string;
  /** These two count the lines that would ship, uncommitted ones included. */
  additions: number;
  deletions: number;
  /** The base has all of the branch's commits, or a squash of them. */
  merged: boolean;
  /** Reins made this checkout, so it can be discarded. */
  inWorktree: boolean;
  remote: RemoteBranch | null;
  /** The queue has landed the branch on the local base, which has this many commits that its remote lacks. */
  unpushedBase: { remote: string; commits: number } | null;
  /** This is its place in the merge queue, or the result for the commit that it is at. */
  merge: MergeEntry | null;
  /** `next` is the step to offer, and `steps` has all that can be taken. */
  next: NextStep | null;
  steps: NextStep[];
  check: CheckState | null;
  pr: PullRequest | null;
};

/** This is enough for a later host to finish the job's row on the timeline of `chat`. */
export type StartedJob = Omit<JobSummary, "status"> & { chat?: string };

export type RunningCheck = StartedJob & { tree: string };

export type SetupRecord = {
  /** A set-up that a person has skipped is `done` too. */
  state: "due" | "running" | "failed" | "done";
  wasSkipped?: boolean;
  /** This says why it failed. */
  problem?: string;
  /** It failed in the sandbox, so a person may want to run it outside. */
  wasSandboxed?: boolean;
  job?: StartedJob;
  /** While the job runs, these are the ignored entries that were there before and are not set-up's own. */
  before?: string[];
  /** This is a digest of the manifests and lockfiles that the job ran with. */
  dependencies?: string;
  /** Set-up had made these ignored entries when it ended. The `gaps` are the times between its runs. */
  made?: { paths: string[]; at: number; gaps?: [from: number, to: number][] };
};

/** Reins keeps this of a dev server's last run. It has no `exit` while it runs. */
export type DevServerRun = { job: StartedJob; port: number; exit?: JobExit };

/** The agents of these chats have worked in Sandbox in a workspace, or in the one that it was made from. */
export type SandboxMark = {
  chats: string[];
  project: string;
  branch?: string;
  /** A person has run the teardown themselves since, so a removal does not run it again. */
  isTornDown?: boolean;
};

/** Reins keeps this of a workspace, beside what git knows. */
export type WorkspaceRecord = {
  /** The workspace's branch began from this ref, as a person named it or as it was checked out then. */
  base?: string;
  /** Reins made this branch for the worktree. It is `null` if the worktree got a branch that existed before. */
  madeBranch?: string | null;
  /** The worktree is being made, for a chat that does not exist yet. Its branch is made from `start`, if that is set. */
  unclaimed?: { project: string; branch: string; start?: string };
  /** Its files come from a fork's pull request, so it inherits no trust, and no command runs in it unasked. */
  fromFork?: true;
  /** This is the first of its ten ports. It gets them with its first job or agent. */
  port?: number;
  sandboxed?: SandboxMark;
  setup?: SetupRecord;
  tearingDown?: StartedJob;
  checking?: RunningCheck;
  check?: CheckResult;
  /** This has the last run of each dev server, by its name. */
  servers?: [string, DevServerRun][];
  pr?: PullRequest;
  merge?: MergeEntry;
  overview?: Overview;
};

/** Reins keeps this of a project, for all its workspaces. */
export type ProjectRecord = {
  /** New chats get these accounts, by agent. */
  accounts?: Record<string, string | undefined>;
  lastChoices?: LastChoices;
  /** A person keeps these in Reins, in place of those in `reins.json`. */
  commands?: CommandTexts;
  /** This holds the text that was last accepted for each command's name. */
  accepted?: Record<string, Acceptance>;
  /** A new worktree gets these ignored files, given by their paths from the root. */
  include?: string[];
};
