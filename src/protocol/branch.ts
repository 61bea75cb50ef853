/** Git has stopped in the middle of one of these. */
export type Operation = "merge" | "rebase" | "cherry-pick" | "revert";

/** These are the things that a person can do to move a branch toward its base. */
export type NextStep =
  /** This hands the conflicts, or a failed check, to the agent. */
  | "resolve"
  | "finish"
  | "abort"
  | "commit"
  | "update"
  | "push"
  /** This replaces commits on the remote that the branch has rewritten. It is never the first step. */
  | "forcePush"
  | "openPullRequest"
  | "mergePullRequest"
  | "merge"
  /** This pushes the local base, once the queue has landed the branch there. */
  | "pushBase"
  /** This discards a worktree whose work is all merged. */
  | "cleanUp"
  | "discard";

export const STEP_LABELS: Record<NextStep, string> = {
  resolve: "Resolve with the agent",
  finish: "Finish",
  abort: "Abort",
  commit: "Commit",
  update: "Update",
  push: "Push",
  forcePush: "Force-push",
  openPullRequest: "Open pull request",
  mergePullRequest: "Merge pull request",
  merge: "Merge",
  pushBase: "Push the base",
  cleanUp: "Clean up",
  discard: "Discard",
};

/** An update either ends with `conflicts`, and leaves its merge under way, or brings in `commits` commits. */
export type UpdateResult = { commits: number; conflicts: string[] };

export type PushResult = { remote: string; branch: string };

export type MergeFailure = {
  /** A `conflict` or a `check` can be handed to the agent, with `branch/resolve`. `untrusted` ends with `folder/trust`. */
  cause: "conflict" | "check" | "untrusted" | "other";
  message: string;
  files?: string[];
  /** This job has the check's log. */
  job?: string;
};

/** This is one workspace's place in its project's merge queue, and afterwards what became of it. */
export type MergeEntry = {
  id: string;
  chat: string;
  branch: string | null;
  base: string | null;
  /** This is the commit that was asked for, and then the one that has the base in it too. */
  head: string;
  state: "waiting" | "updating" | "checking" | "landing" | "landed" | "failed";
  /** The base is at this commit once the branch has landed. */
  commit?: string;
  /** The check passed on the tree that landed. */
  checked?: boolean;
  /** The base had the branch's work before, so nothing was done. */
  wasMerged?: boolean;
  failure?: MergeFailure;
  at: number;
};

export function isMerging(entry: MergeEntry | null | undefined): boolean {
  return !!entry && entry.state !== "landed" && entry.state !== "failed";
}

export function canHandOver(entry: MergeEntry | null | undefined): boolean {
  return entry?.failure?.cause === "conflict" || entry?.failure?.cause === "check";
}

/** The lists hold the first `LISTED_LOSSES` of each kind of thing that a discard would lose, and `counts` has them all. */
export type DiscardPreview = {
  path: string;
  /** This is false if the worktree has been removed already. */
  isPresent: boolean;
  /** This branch is deleted too. */
  branch: string | null;
  /** This branch stays, since Reins did not make it or another checkout has it. */
  keptBranch: string | null;
  merged: boolean;
  /** No other branch or tag has these commits, and they are not merged. */
  commits: { id: string; subject: string }[];
  uncommitted: string[];
  /** What set-up made is left out. */
  ignored: string[];
  counts: { commits: number; uncommitted: number; ignored: number };
  /** These chats work in the worktree, and are all archived. */
  chats: { id: string; title: string }[];
  /** This stands for exactly what would be lost. */
  digest: string;
};

export const LISTED_LOSSES = 200;

export function losesWork({ counts }: DiscardPreview): boolean {
  return counts.commits + counts.uncommitted + counts.ignored > 0;
}

export function countCommits(count: number): string {
  return `${count.toLocaleString("en")} ${count === 1 ? "commit" : "commits"}`;
}

/** Names the first few files, for a message. */
export function nameFiles(paths: string[]): string {
  return paths.slice(0, 10).join(", ") + (paths.length > 10 ? ` and ${paths.length - 10} more` : "");
}
