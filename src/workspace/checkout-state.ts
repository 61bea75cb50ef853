import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Operation } from "../protocol/branch.ts";
import { Disk } from "./disk.ts";
import { shown } from "./git.ts";
import { isPlaceholder } from "./placeholders.ts";
import type { Repository } from "./repository.ts";

/** This is what one checkout holds at one moment. Paths are bytes, and start at its root. */
export type CheckoutState = {
  /** This is empty before the first commit. */
  head: string;
  branch: string | null;
  /** These tracked files differ from the last commit, in the index or on the disk. */
  changed: string[];
  untracked: string[];
  /** `bothChanged` is false where one side deleted the file, so git has written no markers. */
  conflicts: { path: string; bothChanged: boolean }[];
  operation: Operation | null;
};

/** A rebase comes first, since it picks commits and may merge too. */
const OPERATION_FILES: [string, Operation][] = [
  ["rebase-merge", "rebase"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
];

const MARKER = /^(<{7,}|>{7,})( |\r?$)/m;

/** The repository's own filters run only if it is `trusted`. */
export async function readCheckout(repository: Repository, trusted: boolean): Promise<CheckoutState> {
  const config = trusted ? {} : await repository.withoutFilters();
  const options = ["--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all"];
  const args = ["status", "--porcelain=v2", "-z", "--ignore-submodules=dirty", ...options];
  const lines = await repository.list(args, { config });
  const operation = OPERATION_FILES.find(([name]) => existsSync(join(repository.gitDir, name)))?.[1] ?? null;
  const state: CheckoutState = { head: "", branch: null, changed: [], untracked: [], conflicts: [], operation };
  for (const line of lines) {
    const fields = line.split(" ");
    const [kind, name, value = ""] = fields;
    if (kind === "?" && isPlaceholder(repository.root, line.slice(2))) continue;
    if (kind === "?") state.untracked.push(line.slice(2));
    else if (kind !== "#") {
      const path = fields.slice(kind === "u" ? 10 : 8).join(" ");
      state.changed.push(path);
      if (kind === "u") state.conflicts.push({ path, bothChanged: name === "UU" || name === "AA" });
    } else if (name === "branch.oid" && value !== "(initial)") state.head = value;
    else if (name === "branch.head" && value !== "(detached)") state.branch = shown(value);
  }
  if (operation) state.conflicts.push(...(await stagedMarkers(repository, state)));
  return state;
}

/** A file that was staged with markers that neither side had is still a conflict, though git would commit it. */
async function stagedMarkers(repository: Repository, { operation, conflicts }: CheckoutState) {
  const differFrom = (side: string) => {
    const args = ["diff-index", "--cached", "--name-only", "--no-textconv", "-z", "-G^(<{7}|>{7}) ", side, "--"];
    return repository.list(args, { answers: () => true });
  };
  const unmerged = new Set(conflicts.map(({ path }) => path));
  const ours = (await differFrom("HEAD")).filter((path) => !unmerged.has(path));
  const theirs = new Set(operation === "merge" && ours.length ? await differFrom("MERGE_HEAD") : ours);
  return ours.filter((path) => theirs.has(path)).map((path) => ({ path, bothChanged: true }));
}

export function uncommittedIn({ changed, untracked }: CheckoutState): string[] {
  return [...new Set([...changed, ...untracked])];
}

export function conflictsIn({ conflicts }: CheckoutState): string[] {
  return conflicts.map(({ path }) => shown(path));
}

/**
 * Returns the conflicts that still need a decision. A text file needs none once its markers are gone. Any other file
 * looks the same before and after a choice, so it needs one until it is staged or deleted.
 */
export async function unresolvedIn({ root }: Repository, { conflicts }: CheckoutState): Promise<string[]> {
  const disk = new Disk(root);
  const unresolved: string[] = [];
  for (const { path, bothChanged } of conflicts) {
    const stats = disk.stat(path);
    if (!stats) continue;
    const bytes = bothChanged && stats.isFile() && disk.canKeep(path, stats) && (await disk.read(path, stats)).bytes;
    if (!bytes || bytes.includes(0) || MARKER.test(bytes.toString("latin1"))) unresolved.push(shown(path));
  }
  return unresolved;
}
