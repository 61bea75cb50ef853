import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

/** Returns the branch that a linked worktree has checked out, if its files name one. It starts no process. */
export function branchOfWorktree(root: string): string | undefined {
  const gitDir = linkedGitDir(root);
  // A repository in the reftable format keeps a placeholder here that begins with a dot.
  return gitDir && /^ref: refs\/heads\/([^.].*)/.exec(textIn(join(gitDir, "HEAD")) ?? "")?.[1];
}

/** Returns the text of a checkout's `HEAD`, be it the main one or a linked one. */
export function headOf(root: string): string | undefined {
  return textIn(join(linkedGitDir(root) ?? join(root, ".git"), "HEAD"));
}

function linkedGitDir(root: string): string | undefined {
  const link = textIn(join(root, ".git"));
  return link ? resolve(root, link.replace(/^gitdir: /, "").trimEnd()) : undefined;
}

/** A pipe in the file's place is never opened, as reading one may not end. */
function textIn(file: string): string | undefined {
  try {
    return statSync(file).isFile() ? readFileSync(file, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
