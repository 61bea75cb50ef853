import type { ChangedFile } from "./changes.ts";

/** `uncommitted` compares the disk with the last commit, and `branch` with the commit where the branch left its base. */
export const GIT_VIEWS = ["uncommitted", "branch"] as const;

export type GitView = (typeof GIT_VIEWS)[number];

/** Paths start at the workspace's root. */
export type GitChanges = {
  files: ChangedFile[];
  /** This counts the files that the list has no room for. */
  more: number;
  /** This is empty before the first commit. */
  head: string;
  /** This is empty on a detached HEAD. */
  branch: string;
  /** The Branch view compares with this branch. */
  base?: string;
  /** This leads from the root to the chat's folder, and ends with a slash unless it is empty. */
  prefix: string;
};

/** This names a file exactly as it was shown. `hunks` counts from 0 in its patch. Without them, the whole file is meant. */
export type FileChoice = Pick<ChangedFile, "path" | "version"> & { hunks?: number[] };

/** Reins keeps what a revert took from these files, so that it can be put back. */
export type Revert = { id: string; at: number; paths: string[] };

export const REVERT_KEPT_DAYS = 30;

export const WITHHELD = "Git does not track this file, so only a person who may read the folder can see what it holds.";
