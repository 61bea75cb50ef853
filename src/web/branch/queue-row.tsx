import { CircleAlert, Clock, GitMerge, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { newCommandKey } from "../../client/outbox.ts";
import { isWorking } from "../../core/view.ts";
import { canHandOver, isMerging, type MergeEntry, STEP_LABELS } from "../../protocol/branch.ts";
import type { Chat } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { chatPath, Link, navigate } from "../shell/route.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useAction } from "../ui/use-action.ts";
import { useInView } from "../ui/use-in-view.ts";
import DiscardDialog from "./discard-dialog.tsx";
import MergeDialog from "./merge-dialog.tsx";
import { FailureReason, progressOf } from "./merge-progress.tsx";
import PushBaseDialog from "./push-base-dialog.tsx";
import { buttonLabel } from "./steps.ts";
import { useBranchState } from "./use-branch-state.ts";

const MARKS: Partial<Record<MergeEntry["state"], ReactNode>> = {
  waiting: <Clock className="size-3.5 text-muted" />,
  landed: <GitMerge className="size-3.5 text-ok" />,
  failed: <CircleAlert className="size-3.5 text-danger" />,
};

/** `countUnmerged` hears +1 while the row shows a failure, and −1 afterwards. One row for each base `offersPush`. */
type Props = { entry: MergeEntry; chat: Chat; offersPush: boolean; countUnmerged(change: number): void };

/** Shows one chat's progress through the merge queue, and what can be done about its result. */
export default function QueueRow({ entry, chat, offersPush, countUnmerged }: Props) {
  const client = useClient();
  const action = useAction();
  const mayAnswer = useMay("answer");
  const mayMerge = useMay("person");
  const [asking, setAsking] = useState<"cleanUp" | "merge" | "pushBase">();
  const close = () => setAsking(undefined);
  const target = { chat: chat.id };
  const { ref, isInView } = useInView();
  // A result speaks of one commit, and the branch may have moved on since.
  const state = useBranchState(chat, isInView && !isMerging(entry)).value;
  const isOutdated = !!state && !!entry.failure && state.merge?.id !== entry.id;
  const failure = isOutdated ? undefined : entry.failure;
  const mayCleanUp = state ? state.steps.includes("cleanUp") : entry.state === "landed" && !!chat.worktree;
  const mayMergeAgain = entry.failure && (state?.steps.includes("merge") ?? true);
  const needsPerson = !!failure && !isWorking(chat);
  useEffect(() => {
    if (!needsPerson) return;
    countUnmerged(1);
    return () => countUnmerged(-1);
  }, [needsPerson, countUnmerged]);

  async function handOver() {
    await client.call("branch/resolve", { ...target, key: newCommandKey() });
    navigate(chatPath(chat.id));
  }

  return (
    <li ref={ref} aria-label={chat.title} className="text-sm">
      <div className="flex items-center gap-1 pr-1">
        <Link
          href={chatPath(chat.id)}
          className="group flex min-w-0 flex-1 items-center gap-2.5 py-2 pl-3.5 -outline-offset-2"
        >
          <span className="grid size-4 shrink-0 place-items-center">
            {MARKS[isOutdated ? (state.merged ? "landed" : "waiting") : entry.state] ?? <Spinner />}
          </span>
          <span className="min-w-0 flex-1">
            <span className="block truncate group-hover:underline max-md:text-base">{chat.title}</span>
            <span aria-live="polite" className="block truncate text-xs text-muted">
              {isOutdated ? (state.merged ? "Merged since" : "Not merged, and changed since") : progressOf(entry)}
            </span>
          </span>
        </Link>
        {mayMerge && mayCleanUp && (
          <Button look="quiet" className="-mr-2 text-accent!" onClick={() => setAsking("cleanUp")}>
            {STEP_LABELS.cleanUp}
          </Button>
        )}
        {mayMerge && (
          <Button
            look="quiet"
            square
            aria-label={isMerging(entry) ? "Take out of the queue" : "Dismiss"}
            disabled={action.busy}
            onClick={() => action.run(() => client.call("merge/cancel", target))}
          >
            <X className="size-4" />
          </Button>
        )}
      </div>
      <div className="space-y-2 pr-3.5 pb-3 pl-10 empty:hidden">
        {failure && <FailureReason failure={failure} />}
        <ActionError action={action} />
        {mayMerge && offersPush && state?.unpushedBase && (
          <div className="flex justify-end">
            <Button onClick={() => setAsking("pushBase")}>{buttonLabel("pushBase", state)}</Button>
          </div>
        )}
        {entry.failure && mayAnswer && !isWorking(chat) && (
          <div className="flex flex-wrap justify-end gap-2">
            {mayMerge && mayMergeAgain && <Button onClick={() => setAsking("merge")}>Merge again</Button>}
            {failure && canHandOver(entry) && (
              <Button look="primary" disabled={action.busy} onClick={() => action.run(handOver)}>
                {STEP_LABELS.resolve}
              </Button>
            )}
          </div>
        )}
      </div>
      {asking === "cleanUp" && <DiscardDialog chat={chat.id} onClose={close} />}
      {asking === "pushBase" && state && <PushBaseDialog chat={chat.id} state={state} onClose={close} />}
      {asking === "merge" && <MergeDialog chats={[chat]} onClose={close} />}
    </li>
  );
}
