import { ChevronDown, GitPullRequest } from "lucide-react";
import { useEffect, useState } from "react";
import { isWorking } from "../../core/view.ts";
import { may } from "../../protocol/access.ts";
import { isMerging, type NextStep } from "../../protocol/branch.ts";
import type { Chat } from "../../protocol/chat.ts";
import { checksSummary } from "../../protocol/pull-request.ts";
import type { BranchState, PullRequest } from "../../protocol/workspace.ts";
import { openReview } from "../changes/open-review.ts";
import { useRole } from "../connection/role.ts";
import { usePollPullRequest } from "../pull-requests/use-pull-request.ts";
import { Button } from "../ui/button.tsx";
import type { MenuAction } from "../ui/menu.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Spinner } from "../ui/spinner.tsx";
import type { Action } from "../ui/use-action.ts";
import { useSteady } from "../ui/use-steady.ts";
import { BranchSummary } from "./branch-summary.tsx";
import { CHECK_LABELS, CheckMark } from "./check-mark.tsx";
import { buttonLabel, DESTRUCTIVE_STEPS, menuLabel, STEP_ACCESS } from "./steps.ts";
import { useSteps } from "./use-steps.tsx";

const ActionMenu = onDemand(() => import("../ui/action-menu.tsx"));

const OUTCOME_MS = 4_000;

const PART =
  "relative flex h-8 items-center justify-center rounded-lg transition pointer-fine:enabled:hover:bg-wash pointer-coarse:h-11";

/** These leave room for the branch on a phone. */
const SHORT_LABELS: Partial<Record<NextStep, string>> = {
  resolve: "Resolve",
  openPullRequest: "Pull request",
  mergePullRequest: "Merge",
};

/** Shows where the chat's branch stands, the one step to take next, and a menu of the others. */
export default function BranchBar({ chat, state, action }: { chat: Chat; state: BranchState; action: Action }) {
  const role = useRole();
  const [trigger, setTrigger] = useState<HTMLElement>();
  const { take, running, outcome, clearOutcome, dialogs } = useSteps(chat, state, action);
  usePollPullRequest(chat.id, state.pr);
  useEffect(() => {
    const timer = outcome ? setTimeout(clearOutcome, OUTCOME_MS) : undefined;
    return () => clearTimeout(timer);
  }, [outcome]);

  const isAllowed = (step: NextStep) => may(role, STEP_ACCESS[step]);
  // While the agent works, the next step is the agent's.
  const next = running ?? (state.next && isAllowed(state.next) && !isWorking(chat) ? state.next : undefined);
  // One step takes the place of another, so a double tap could otherwise update and then push.
  const isSteady = useSteady(next ?? "");
  const item = (step: NextStep): MenuAction => ({
    name: isAllowed(step) ? menuLabel(step, state) : `${buttonLabel(step, state)} (needs the Full role)`,
    disabled: !isAllowed(step),
    danger: DESTRUCTIVE_STEPS.includes(step),
    run: () => take(step),
  });
  // Only a fetch can tell whether the remote has moved, so Update is there even if nothing is known to be new.
  const mayFetch = state.remote && !state.operation && !state.merged && !isMerging(state.merge);
  const steps = [...new Set<NextStep>([...state.steps, ...(mayFetch ? ["update" as const] : [])])];
  const groups = [
    steps.filter((step) => !DESTRUCTIVE_STEPS.includes(step)).map(item),
    [{ name: "Check…", run: () => take("check") }],
    steps.filter((step) => DESTRUCTIVE_STEPS.includes(step)).map(item),
  ];

  return (
    <>
      <button
        type="button"
        title="Review what would ship"
        onClick={() => openReview({ view: state.base ? "branch" : "uncommitted" })}
        className="-ml-2 flex h-8 min-w-0 items-center rounded-lg px-2 hover:bg-wash pointer-coarse:h-11"
      >
        {outcome ? <span className="truncate text-xs text-ok">{outcome}</span> : <BranchSummary state={state} />}
      </button>
      <span role="status" className="sr-only">
        {outcome}
      </span>
      {state.check && (
        <Button
          look="quiet"
          square
          aria-label={CHECK_LABELS[state.check.state]}
          onClick={() => take("check")}
          className="-ml-1.5 pointer-coarse:-mx-2"
        >
          <CheckMark check={state.check} />
        </Button>
      )}
      {state.pr && <RequestButton pr={state.pr} onClick={() => take("pullRequest")} />}
      {may(role, "answer") && (
        <div className="relative ml-auto flex shrink-0 items-center text-sm font-medium">
          {/* The buttons are taller than they look, to suit a finger. */}
          {next && <span className="absolute inset-x-0 h-8 rounded-lg bg-accent/10" />}
          {next && (
            <button
              type="button"
              aria-label={buttonLabel(next, state)}
              disabled={action.busy || !!running}
              onClick={() => take(next)}
              className={`${PART} gap-1.5 px-3 text-accent ${isSteady ? "" : "pointer-events-none"}`}
            >
              {running && <Spinner />}
              <span className="max-w-36 truncate md:max-w-56">{SHORT_LABELS[next] ?? buttonLabel(next, state)}</span>
            </button>
          )}
          {next && <span className="h-4 w-px bg-accent/25" />}
          <button
            type="button"
            aria-label="Branch menu"
            aria-haspopup="menu"
            aria-expanded={!!trigger}
            disabled={!!running}
            onPointerEnter={ActionMenu.preload}
            onFocus={ActionMenu.preload}
            onClick={(event) => setTrigger(event.currentTarget)}
            className={`${PART} w-8 pointer-coarse:w-11 ${next ? "text-accent" : "text-muted"}`}
          >
            <ChevronDown className="size-4" />
          </button>
        </div>
      )}
      {trigger && (
        <ActionMenu
          label="Branch menu"
          groups={groups.filter(({ length }) => length)}
          trigger={trigger}
          onClose={() => setTrigger(undefined)}
        />
      )}
      {dialogs}
    </>
  );
}

function RequestButton({ pr, onClick }: { pr: PullRequest; onClick(): void }) {
  const label = `Pull request #${pr.number}, ${pr.state}. Checks: ${checksSummary(pr)}`;
  const has = (state: string) => pr.checks.some((check) => check.state === state);
  const openColour = has("failed") ? "text-danger" : has("pending") ? "text-warn" : "text-ok";
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      onClick={onClick}
      className="flex h-8 shrink-0 items-center gap-1 rounded-lg px-2 text-xs text-muted hover:bg-wash pointer-coarse:h-11"
    >
      <GitPullRequest className={`size-3.5 ${pr.state === "open" ? openColour : ""}`} />#{pr.number}
    </button>
  );
}
