import { ArrowDown, ArrowUp, GitBranch, GitMerge } from "lucide-react";
import { countCommits } from "../../protocol/branch.ts";
import type { BranchState } from "../../protocol/workspace.ts";
import { Exact } from "../text/exact.tsx";

/** Shows the branch, how far it is from its base, and the lines that would ship. Only the name gives way for room. */
export function BranchSummary({ state }: { state: BranchState }) {
  const { branch, base, ahead, behind, additions, deletions } = state;
  const isDone = state.merged && !state.uncommitted;
  const Icon = isDone ? GitMerge : GitBranch;
  return (
    <span className="flex min-w-0 items-center gap-1.5 overflow-hidden text-xs whitespace-nowrap text-muted tabular-nums">
      <Icon className={`size-3.5 shrink-0 ${isDone ? "text-ok" : ""}`} />
      <span className="truncate">{branch === null ? "No branch" : <Exact text={branch} />}</span>
      {isDone ? (
        <span className="text-ok">Merged</span>
      ) : (
        <>
          <Distance Icon={ArrowUp} commits={ahead} words={`ahead of ${base}`} />
          <Distance Icon={ArrowDown} commits={behind} words={`behind ${base}`} />
          {additions > 0 && <span className="text-ok">+{additions.toLocaleString("en")}</span>}
          {deletions > 0 && <span className="text-danger">−{deletions.toLocaleString("en")}</span>}
        </>
      )}
    </span>
  );
}

function Distance({ Icon, commits, words }: { Icon: typeof ArrowUp; commits: number; words: string }) {
  if (!commits) return null;
  const label = `${countCommits(commits)} ${words}`;
  return (
    <span role="img" aria-label={label} title={label} className="flex shrink-0 items-center">
      <Icon className="size-3" />
      {commits.toLocaleString("en")}
    </span>
  );
}
