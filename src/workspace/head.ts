import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Returns the branch that a linked worktree has checked out, if its files name one. It starts no process. */
export function branchOfWorktree(root: string): string | undefined {
  try {
    const gitDir = resolve(
      root,
      readFileSync(join(root, ".git"), "utf8")
        .replace(/^gitdir: /, "")
        .trimEnd(),
    );
    // A repository in the reftable format keeps a placeholder here that begins with a dot.
    return /^ref: refs\/heads\/([^.].*)/.exec(readFileSync(join(gitDir, "HEAD"), "utf8"))?.[1];
  } catch {
    return undefined;
  }
}
