import { createHash } from "node:crypto";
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

const REFS = ["refs/heads", "refs/remotes", "refs/reins/forks"];

export type GitBranchState = Omit<BranchState, "check" | "pr" | "merge" | "inWorktree" | "next" | "steps">;

type History = Awaited<ReturnType<typeof readHistory>>;

/** This keeps what was read of a branch's commits, which holds until a ref, a setting or the record changes. */
export type BranchMemory = { last?: { key: string; history: History } };

/** Reads what git knows of a checkout's branch, without the network. */
export async function readBranch(
  repository: Repository,
  record: WorkspaceRecord,
  trusted: boolean,
  memory: BranchMemory = {},
): Promise<GitBranchState> {
  const listRefs = () => repository.ask("for-each-ref", "--format=%(objectname) %(refname) %(symref)", ...REFS);
  const [refs, settings] = await Promise.all([listRefs(), repository.ask("config", "--list")]);
  // Where no filter is set there is none to turn off, and asking again would cost two processes.
  const mayFilter = trusted || !/^filter\./im.test(settings);
  const checkout = await readCheckout(repository, mayFilter);
  const { head, branch, operation } = checkout;
  const key = createHash("sha1")
    .update(JSON.stringify([head, branch, refs, settings, record.base, record.pr, record.merge]))
    .digest("hex");
  let history = !operation && memory.last?.key === key ? memory.last.history : undefined;
  if (!history) {
    history = await readHistory(repository, record, checkout, /^(remote|branch)\./m.test(settings));
    // A ref that moved meanwhile could move back, and the key would then fit an answer that was never true.
    if (!operation && refs === (await listRefs())) memory.last = { key, history };
  }
  const { start, ...commits } = history;
  const [lines, unresolved] = await Promise.all([
    countLines(repository, checkout, start, mayFilter),
    unresolvedIn(repository, checkout),
  ]);
  const files = { uncommitted: uncommittedIn(checkout).length, conflicts: conflictsIn(checkout), unresolved };
  return { branch, ...commits, ...files, operation, head, ...lines };
}

async function readHistory(
  repository: Repository,
  record: WorkspaceRecord,
  { head, branch }: CheckoutState,
  mayHaveRemote: boolean,
) {
  const found = await findBase(repository, record.base);
  const base = head && found?.branch !== branch ? found : undefined;
  const [ahead, behind, start, remote, merged] = await Promise.all([
    base ? countBetween(repository, [head], base.tips) : 0,
    base ? countBetween(repository, tipsToBringIn(base), [head]) : 0,
    base && startOfWork(repository, base),
    head && branch && mayHaveRemote ? readRemoteBranch(repository, branch, found) : null,
    base && branch ? isMerged(repository, { branch, head, base, record }) : false,
  ]);
  const hasLanded = base?.remote && base.tips.length > 1 && merged && record.merge?.commit;
  const baseRemote = hasLanded ? await readRemoteBranch(repository, base.branch, base) : null;
  const unpushedBase = baseRemote?.unpushed ? { remote: baseRemote.name, commits: baseRemote.unpushed } : null;
  return { base: base?.branch ?? null, ahead, behind, merged, remote, unpushedBase, start: start || head };
}

/** A branch that began from the remote's base does not take in local commits that were never pushed. */
export function tipsToBringIn(base: Base): string[] {
  return base.ref.startsWith("refs/remotes/") ? [base.ref] : base.tips;
}

async function countLines(repository: Repository, checkout: CheckoutState, start: string, trusted: boolean) {
  const lines = { additions: 0, deletions: 0 };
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
