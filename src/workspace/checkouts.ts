import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { shown } from "./git.ts";
import type { Repository } from "./repository.ts";

/** A rebase or a bisection leaves its branch for a while, and names it in one of these files. */
const LEFT_BRANCH_FILES = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];

/** Returns the roots of the checkouts that have the branch, or will return to it. */
export async function checkoutsOf(repository: Repository, branch: string): Promise<string[]> {
  const ref = `refs/heads/${branch}`;
  const roots: string[] = [];
  let root = "";
  for (const line of (await repository.list(["worktree", "list", "--porcelain", "-z"])).map(shown)) {
    if (line.startsWith("worktree ")) root = line.slice("worktree ".length);
    else if (line === `branch ${ref}`) roots.push(root);
    else if (line === "detached" && existsSync(join(root, ".git"))) {
      const { output } = await repository.inert(["rev-parse", "--absolute-git-dir"], {
        cwd: root,
        answers: () => true,
      });
      const read = (name: string) => readFile(join(output.toString().trim(), name), "utf8").catch(() => "");
      const left = await Promise.all(LEFT_BRANCH_FILES.map(read));
      if (left.some((text) => [ref, branch].includes(text.trim()))) roots.push(root);
    }
  }
  return roots.filter((each) => existsSync(each));
}
