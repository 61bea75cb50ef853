import { Check, GitMerge } from "lucide-react";
import { isWorking } from "../../core/view.ts";
import { canHandOver, isMerging, STEP_LABELS } from "../../protocol/branch.ts";
import { countFiles } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { BranchState } from "../../protocol/workspace.ts";
import { openReview } from "../changes/open-review.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { Exact } from "../text/exact.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Some } from "../ui/some.tsx";
import type { Action } from "../ui/use-action.ts";
import { FailureReason, progressOf } from "./merge-progress.tsx";
import { useSteps } from "./use-steps.tsx";

export default function BranchAlerts({ chat, state, action }: { chat: Chat; state: BranchState; action: Action }) {
  const client = useClient();
  const { take, dialogs } = useSteps(chat, state, action);
  const mayAnswer = useMay("answer");
  const mayMerge = useMay("person");
  const { merge, conflicts, unresolved, steps } = state;
  const button = (label: string, onClick: () => void, look?: "primary" | "quiet") => (
    <Button look={look} disabled={action.busy} onClick={onClick}>
      {label}
    </Button>
  );
  const leaveQueue = () => action.run(() => client.call("merge/cancel", { chat: chat.id }));
  const resolve =
    mayAnswer && steps.includes("resolve") && button(STEP_LABELS.resolve, () => take("resolve"), "primary");

  if (merge && isMerging(merge)) {
    return (
      <Callout tone="info" icon={GitMerge} actions={mayMerge && button("Cancel", leaveQueue)}>
        <p>{progressOf(merge)}</p>
      </Callout>
    );
  }
  if (isWorking(chat)) return null;
  if (!state.operation && !conflicts.length) {
    // Edits since the failure may have put it right, and the header offers to commit them.
    if (!merge?.failure || (canHandOver(merge) && state.uncommitted)) return null;
    const actions = (
      <>
        {mayMerge && button("Dismiss", leaveQueue, "quiet")}
        {resolve || (mayMerge && steps.includes("merge") && button("Merge again", () => take("merge")))}
      </>
    );
    return (
      <Callout tone="warn" actions={actions}>
        <p className="font-medium">{progressOf(merge)}</p>
        <FailureReason failure={merge.failure} />
        {dialogs}
      </Callout>
    );
  }

  const operation = state.operation ?? "merge";
  const actions = mayAnswer && (
    <>
      {steps.includes("abort") && button("Abort…", () => take("abort"))}
      {resolve || (steps.includes("finish") && button(`Finish the ${operation}`, () => take("finish"), "primary"))}
    </>
  );
  return (
    <Callout tone={unresolved.length ? "warn" : "info"} icon={GitMerge} actions={actions}>
      <p className="font-medium">
        {unresolved.length
          ? `The ${operation} has conflicts in ${countFiles(unresolved.length)}`
          : `The ${operation} is ready to finish`}
      </p>
      <div className="code max-h-[18dvh] overflow-y-auto">
        <Some of={conflicts} first={20} noun="files" className="py-1 text-left">
          {(path) => (
            <button
              key={path}
              type="button"
              onClick={() => openReview({ view: "uncommitted" })}
              className="flex items-center gap-1.5 text-left hover:underline pointer-coarse:min-h-8"
            >
              <Exact text={path} />
              {!unresolved.includes(path) && <Check aria-label="resolved" className="size-3.5 shrink-0 text-ok" />}
            </button>
          )}
        </Some>
      </div>
      {dialogs}
    </Callout>
  );
}
