import { useEffect, useRef, useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useLiveWorkspace } from "../changes/use-live-workspace.ts";
import { onDemand } from "../ui/on-demand.tsx";
import type { Action } from "../ui/use-action.ts";
import { useBranchState } from "./use-branch-state.ts";

const BranchBar = onDemand(() => import("./branch-bar.tsx"));
const BranchAlerts = onDemand(() => import("./branch-alerts.tsx"));

type Props = { chat: Chat; action: Action };

/** A new chat's agent gets this long to start before git competes with it. Nothing on the branch is its work yet. */
const HEAD_START_MS = 400;

function useBranch(chat: Chat) {
  const [isStarting, setStarting] = useState(!chat.summary);
  useEffect(() => {
    const timer = setTimeout(setStarting, HEAD_START_MS, false);
    return () => clearTimeout(timer);
  }, []);
  if (isStarting && chat.status !== "running") setStarting(false);
  return useBranchState(chat, !chat.archived && !isStarting);
}

/** This is a line of the header on a narrow screen, and shares the title's line on a wide one. */
export function BranchHeader({ chat, action }: Props) {
  const { value: state, error, refresh } = useBranch(chat);
  // The watcher waits for a lull, and the next step is due as soon as a turn ends. Its start changes nothing.
  const asked = useRef(chat.status);
  useEffect(() => {
    if (asked.current !== chat.status && chat.status !== "running") refresh();
    asked.current = chat.status;
  });
  // A worktree's line is there from the start, so that nothing moves when the answer comes.
  const isShown = state
    ? state.inWorktree || state.base || state.next || state.check
    : state === undefined && chat.worktree;
  if (chat.archived) return null;
  const line = isShown && (
    <section
      aria-label="Branch"
      className={`flex h-11 min-w-0 items-center gap-1 @max-4xl:order-last @max-4xl:-mt-1 @max-4xl:-mr-2 @max-4xl:grow @max-4xl:basis-full @4xl:max-w-3/5 ${chat.requests.length ? "@max-4xl:short:hidden" : ""}`}
    >
      {state ? (
        <BranchBar chat={chat} state={state} action={action} />
      ) : (
        <p title={error} className="truncate text-xs text-muted">
          {error ?? chat.worktree?.branch}
        </p>
      )}
    </section>
  );
  return (
    <>
      {state && <Watch chat={chat.id} />}
      {line}
    </>
  );
}

function Watch({ chat }: { chat: string }) {
  useLiveWorkspace(chat);
  return null;
}

/** Shows conflicts and the branch's place in the merge queue, above the composer. */
export function BranchNotes({ chat, action }: Props) {
  const state = useBranch(chat).value;
  const hasNews =
    state && (state.operation || state.conflicts.length > 0 || (state.merge && state.merge.state !== "landed"));
  return hasNews && !chat.requests.length ? <BranchAlerts chat={chat} state={state} action={action} /> : null;
}
