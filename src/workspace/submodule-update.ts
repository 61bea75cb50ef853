import { existsSync } from "node:fs";
import { join } from "node:path";
import { commitOf } from "./commit-graph.ts";
import { shown } from "./git.ts";
import { fetchRemote } from "./remotes.ts";
import type { Repository } from "./repository.ts";
import { requireMayRun } from "./trust.ts";

/**
 * Git leaves a submodule behind when a merge moves it, so the next commit would undo the move. This takes each along
 * that was at its recorded commit. One that can't follow without a loss stays, and shows as an uncommitted change.
 */
export async function followSubmodules(repository: Repository, from: string): Promise<void> {
  const args = ["diff-tree", "-r", "--raw", "--no-renames", "--ignore-submodules=none", "-z", from, "HEAD"];
  const fields = await repository.list(args);
  for (let at = 0; at < fields.length; at += 2) {
    const [, before, after] = /^:160000 160000 (\w+) (\w+)/.exec(fields[at] ?? "") ?? [];
    const folder = join(repository.root, shown(fields[at + 1] ?? ""));
    if (before && after && existsSync(join(folder, ".git")))
      await follow(repository, folder, before, after).catch(() => {});
  }
}

async function follow(parent: Repository, folder: string, before: string, after: string): Promise<void> {
  const submodule = await parent.at(folder);
  await requireMayRun(submodule, "A checkout", false);
  if ((await commitOf(submodule, "HEAD")) !== before) return;
  if (!(await commitOf(submodule, after))) await fetchRemote(submodule, "origin");
  await submodule.run(["checkout", "--quiet", "--detach", "--no-overwrite-ignore", after]);
  await followSubmodules(submodule, before);
}
