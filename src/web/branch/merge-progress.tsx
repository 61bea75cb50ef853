import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { MergeEntry, MergeFailure } from "../../protocol/branch.ts";
import { JobLog } from "../commands/job-log.tsx";
import { Hint } from "../ui/hint.tsx";

export function progressOf({ state, base, checked }: MergeEntry): string {
  const target = base ?? "its base";
  return {
    waiting: "Waiting for its turn to merge",
    updating: `Bringing ${target} in`,
    checking: `Running the check with ${target} brought in`,
    landing: `Landing on ${target}`,
    landed: checked ? `Merged into ${target}` : `Merged into ${target}, unchecked`,
    failed: "Not merged",
  }[state];
}

export function FailureReason({ failure: { message, job } }: { failure: MergeFailure }) {
  const [showsLog, setShowsLog] = useState(false);
  return (
    <>
      <p className="max-h-[20dvh] overflow-y-auto whitespace-pre-wrap wrap-anywhere">
        <Hint text={message} />
      </p>
      {job && (
        <button
          type="button"
          aria-expanded={showsLog}
          onClick={() => setShowsLog(!showsLog)}
          className="flex items-center gap-1 text-muted hover:text-ink pointer-coarse:-my-1.5 pointer-coarse:min-h-11"
        >
          The check's log
          <ChevronRight className={`size-3 transition-transform ${showsLog ? "rotate-90" : ""}`} />
        </button>
      )}
      {job && showsLog && (
        <div className="well">
          <JobLog job={job} />
        </div>
      )}
    </>
  );
}
