import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { selfAndParents } from "./containment.ts";

/** Returns the root of the checkout that holds `path`, without starting git. */
export function repositoryRoot(path: string): string | undefined {
  return selfAndParents(path).find(isCheckout);
}

/** Says whether a checkout points at a git folder that is gone, as a worktree from a backup may. */
export function isUnlinked(root: string): boolean {
  const dotGit = join(root, ".git");
  if (!statSync(dotGit, { throwIfNoEntry: false })?.isFile()) return false;
  const [, gitDir] = /^gitdir: (.+)/.exec(readFileSync(dotGit, "utf8")) ?? [];
  return !!gitDir && !existsSync(resolve(root, gitDir));
}

/**
 * Codex's sandbox puts an empty `.git` folder in each folder that it may write to, and git passes over those. `config`
 * counts too, since a sandboxed command can remove `HEAD` and must not get the repository above by that.
 */
function isCheckout(folder: string): boolean {
  const dotGit = join(folder, ".git");
  if (!existsSync(dotGit)) return false;
  const isFile = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
  return isFile || ["HEAD", "config"].some((name) => existsSync(join(dotGit, name)));
}
