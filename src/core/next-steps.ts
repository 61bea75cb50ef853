import { canHandOver, isMerging, type NextStep } from "../protocol/branch.ts";
import type { BranchState } from "../protocol/workspace.ts";

export type BranchFacts = Omit<BranchState, "next" | "steps"> & {
  /** None of what is uncommitted comes from the chat. */
  onlyOthersWork?: boolean;
};

/** Returns every step that can be taken now, and the one to offer first. */
export function nextSteps(facts: BranchFacts): Pick<BranchState, "next" | "steps"> {
  if (isMerging(facts.merge)) return { next: null, steps: [] };
  const { operation, conflicts, unresolved, uncommitted, merged, remote, pr } = facts;
  const isStopped = operation !== null || conflicts.length > 0;
  const isOnBranch = !isStopped && facts.branch !== null;
  const hasWork = isOnBranch && !merged && (facts.base === null || facts.ahead > 0);
  const mayLand = hasWork && facts.base !== null;
  const hasRequest = pr?.state === "open" || pr?.state === "draft";
  const hasFailed = canHandOver(facts.merge) || facts.check?.state === "failed";

  // The steps are in the order of preference.
  const possible: [NextStep, boolean][] = [
    ["resolve", unresolved.length > 0],
    ["finish", isStopped && !unresolved.length],
    ["commit", !isStopped && uncommitted > 0],
    // Cleaning up archives the chat, and this offer with it.
    ["pushBase", !!facts.unpushedBase],
    ["cleanUp", !isStopped && merged && !uncommitted && facts.inWorktree],
    ["resolve", !isStopped && !merged && hasFailed],
    ["update", isOnBranch && !merged && (facts.behind > 0 || !!remote?.unpulled)],
    ["push", hasWork && !!remote?.unpushed && !remote.unpulled && !remote.rewritten],
    ["openPullRequest", mayLand && !!remote?.isHosted && !hasRequest],
    ["mergePullRequest", mayLand && pr?.state === "open" && !remote?.unpushed],
    ["merge", mayLand && !uncommitted],
    ["forcePush", mayLand && !!remote?.rewritten],
    ["abort", operation !== null],
    ["discard", facts.inWorktree],
  ];
  const steps = possible.flatMap(([step, isPossible]) => (isPossible ? [step] : []));
  // A step that destroys something is never suggested, and neither is a merge that would bypass an open request.
  const unsuggested: NextStep[] = ["forcePush", "abort", "discard", ...(hasRequest ? ["merge" as const] : [])];
  if (facts.onlyOthersWork) unsuggested.push("commit");
  return { next: steps.find((step) => !unsuggested.includes(step)) ?? null, steps };
}
