/** New chat offers these again in the same project. A mode is never among them, so no chat gets access by habit. */
export type LastChoices = { agent: string; model?: string; effort?: string; worktree: boolean; base?: string };

export type BranchChoice = {
  /** This is its short name, such as `main` or `origin/main`. */
  name: string;
  isRemote: boolean;
  /** It has a remote branch with commits that it lacks, as far as the last fetch told. */
  behind?: { upstream: string; commits: number };
  /** This workspace has it checked out. */
  checkedOutAt?: string;
};

/** These are the places in a project where a chat can start. */
export type StartingPoints = {
  project: string;
  /** The folder that was asked about lies in this workspace. */
  root: string;
  /** The most recently changed come first. */
  branches: BranchChoice[];
  /** These are all its checkouts, whoever made them. `branch` is `null` on a detached HEAD. */
  workspaces: { path: string; branch: string | null }[];
  lastChoices?: LastChoices;
};

export function behindText({ name, behind }: BranchChoice): string | undefined {
  return behind && `${name} is ${behind.commits} commit${behind.commits === 1 ? "" : "s"} behind ${behind.upstream}.`;
}

/** Reads `12` or `#12`. */
export function pullRequestNumber(typed: string): number | undefined {
  return Number(/^#?([1-9]\d{0,8})$/.exec(typed.trim())?.[1]) || undefined;
}
