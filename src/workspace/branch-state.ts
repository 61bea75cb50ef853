import type { BranchState, WorkspaceRecord } from "../protocol/workspace.ts";
import { type Base, findBase, startOfWork } from "./base.ts";
import { type CheckoutState, conflictsIn, readCheckout, uncommittedIn, unresolvedIn } from "./checkout-state.ts";
import { countBetween } from "./commit-graph.ts";
import { Disk } from "./disk.ts";
import { isMerged } from "./merged.ts";
import { readRemoteBranch } from "./remotes.ts";
import type { Repository } from "./repository.ts";

/** Lines are counted in this much of the untracked files. */
const UNTRACKED = { files: 1_000, bytes: 16 * 2 ** 20 };

export type GitBranchState = Omit<BranchState, "check" | "pr" | "merge" | "inWorktree" | "next" | "steps">;

/** Reads what git knows of a checkout's branch, without the network. */
export async function readBranch(
  repository: Repository,
  record: WorkspaceRecord,
  trusted: boolean,
): Promise<GitBranchState> {
  const [checkout, found] = await Promise.all([readCheckout(repository, trusted), findBase(repository, record.base)]);
  const { head, branch, operation } = checkout;
  const base = head && found?.branch !== branch ? found : undefined;
  const [ahead, behind, lines, unresolved, remote, merged] = await Promise.all([
    base ? countBetween(repository, [head], base.tips) : 0,
    base ? countBetween(repository, tipsToBringIn(base), [head]) : 0,
    countLines(repository, checkout, base, trusted),
    unresolvedIn(repository, checkout),
    head && branch ? readRemoteBranch(repository, branch, found) : null,
    base && branch ? isMerged(repository, { branch, head, base, record }) : false,
  ]);
  const hasLanded = base?.remote && base.tips.length > 1 && merged && record.merge?.commit;
  const baseRemote = hasLanded ? await readRemoteBranch(repository, base.branch, base) : null;
  const unpushedBase = baseRemote?.unpushed ? { remote: baseRemote.name, commits: baseRemote.unpushed } : null;
  const files = { uncommitted: uncommittedIn(checkout).length, conflicts: conflictsIn(checkout), unresolved };
  return {
    branch,
    base: base?.branch ?? null,
    ahead,
    behind,
    ...files,
    operation,
    head,
    ...lines,
    merged,
    remote,
    unpushedBase,
  };
}

/** A branch that began from the remote's base does not take in local commits that were never pushed. */
export function tipsToBringIn(base: Base): string[] {
  return base.ref.startsWith("refs/remotes/") ? [base.ref] : base.tips;
}

async function countLines(repository: Repository, checkout: CheckoutState, base: Base | undefined, trusted: boolean) {
  const lines = { additions: 0, deletions: 0 };
  const start = (base && (await startOfWork(repository, base))) || checkout.head;
  if (start && (start !== checkout.head || checkout.changed.length)) {
    const config = trusted ? {} : await repository.withoutFilters();
    const args = ["diff-index", "--numstat", "--find-renames", "--ignore-submodules=dirty", start, "--"];
    const { output } = await repository.inert(args, { cwd: repository.root, config });
    for (const [, added, deleted] of output.toString().matchAll(/^(\d+)\t(\d+)\t/gm)) {
      lines.additions += Number(added);
      lines.deletions += Number(deleted);
    }
  }
  const disk = new Disk(repository.root);
  let budget = UNTRACKED.bytes;
  for (const path of checkout.untracked.slice(0, UNTRACKED.files)) {
    const stats = disk.stat(path);
    if (!stats?.isFile() || stats.size > budget) continue;
    budget -= stats.size;
    const bytes = (await disk.read(path, stats).catch(() => undefined))?.bytes;
    if (bytes?.length && !bytes.includes(0))
      lines.additions += bytes.toString("latin1", 0, bytes.length - 1).split("\n").length;
  }
  return lines;
}
