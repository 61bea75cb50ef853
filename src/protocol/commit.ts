import type { ChangedFile } from "./changes.ts";

/** A file of a commit's preview. Its counts are those of the lines that are not committed yet. */
export type CommitFile = ChangedFile & {
  /** An `unchanged` file is as the last commit has it, though the chat left it otherwise. */
  state: "ready" | "committed" | "unchanged" | "blocked";
  /** Why a `blocked` file can't be committed. */
  reason?: string;
};

/** `digest` stands for exactly what would be committed, and onto which commit and branch. */
export type CommitPreview = { files: CommitFile[]; more: number; branch: string; digest: string };

/** `rewritten` names the files that the repository's hooks changed in the commit. */
export type CommitResult = { commit: string; branch: string; rewritten: string[] };

/** A commit destroys nothing, so these doubts, which hold back an undo, do not hold it back. */
const HARMLESS_DOUBTS: string[] = ["appeared", "unproven"];

export function isUncommitted({ state }: CommitFile): boolean {
  return state === "ready" || state === "blocked";
}

/** Says whether a file is left out of a commit unless a person picks it. */
export function needsPicking({ doubt }: CommitFile): boolean {
  return !!doubt && !HARMLESS_DOUBTS.includes(doubt);
}

export function commitSummary({ commit, branch }: CommitResult): string {
  return `Committed ${commit}${branch && ` on ${branch}`}`;
}

export function rewrittenNote({ rewritten }: CommitResult): string | undefined {
  const names = [...rewritten.slice(0, 10), ...(rewritten.length > 10 ? ["…"] : [])];
  return names.length ? `A hook changed ${names.join(", ")} in the commit.` : undefined;
}
