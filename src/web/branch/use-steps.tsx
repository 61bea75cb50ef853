import { useState } from "react";
import { newCommandKey } from "../../client/outbox.ts";
import { countCommits, type NextStep } from "../../protocol/branch.ts";
import type { Chat } from "../../protocol/chat.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { BranchState } from "../../protocol/workspace.ts";
import { openReview } from "../changes/open-review.ts";
import { useClient, useHostLink } from "../connection/context.ts";
import { invalidate } from "../connection/query-cache.ts";
import { useMay } from "../connection/role.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import type { Action } from "../ui/use-action.ts";
import { TrustNote } from "./trust-note.tsx";

const CheckDialog = onDemand(() => import("./check-dialog.tsx"));
const DiscardDialog = onDemand(() => import("./discard-dialog.tsx"));
const MergeDialog = onDemand(() => import("./merge-dialog.tsx"));
const PushBaseDialog = onDemand(() => import("./push-base-dialog.tsx"));
const PullRequestDialog = onDemand(() => import("../pull-requests/pull-request-dialog.tsx"));

export type BranchAction = NextStep | "check" | "pullRequest";

/** Takes a step, or opens the dialog that comes before it. The caller draws `dialogs`, and the error of `action`. */
export function useSteps(chat: Chat, state: BranchState, action: Action) {
  const client = useClient();
  const host = useHostLink().key;
  const mayTrust = useMay("person");
  const [asking, setAsking] = useState<BranchAction>();
  const [running, setRunning] = useState<NextStep>();
  const [outcome, setOutcome] = useState<string>();
  const [untrusted, setUntrusted] = useState<{ message: string; step: NextStep }>();
  const target = { chat: chat.id };
  const close = () => setAsking(undefined);

  /** Returns what to tell the person, where the branch's new state and the timeline would not show it. */
  async function call(step: NextStep): Promise<string | undefined> {
    if (step === "update") {
      const { commits, conflicts } = await client.call("branch/update", target);
      if (!conflicts.length) return commits ? `Brought in ${countCommits(commits)}` : "Already up to date";
    } else if (step === "push" || step === "forcePush") {
      await client.call("branch/push", { ...target, force: step === "forcePush" });
    } else if (step === "resolve") await client.call("branch/resolve", { ...target, key: newCommandKey() });
    else if (step === "finish") await client.call("branch/finish", target);
    else if (step === "abort") await client.call("branch/abort", target);
    return undefined;
  }

  async function run(step: NextStep) {
    setRunning(step);
    try {
      setOutcome(await call(step));
    } catch (error) {
      if (!(mayTrust && error instanceof Refusal && error.reason === "untrusted")) throw error;
      setUntrusted({ message: error.message, step });
    } finally {
      // The button stays busy until it has its new label, so that a second tap can't repeat the step.
      await invalidate(host, "branch/state", target);
      setRunning(undefined);
    }
  }

  const start = (step: NextStep) => void action.run(() => run(step));

  function take(step: BranchAction) {
    action.dismiss();
    setOutcome(undefined);
    // Outside a worktree, what is uncommitted may be the person's own, so only the chat's lines are offered.
    if (step === "commit") openReview({ commit: true, view: chat.worktree ? "uncommitted" : "turns" });
    else if (step === "update" || step === "push" || step === "resolve" || step === "finish") start(step);
    else setAsking(step);
  }

  const operation = state.operation ?? "merge";
  const dialogs = (
    <>
      {asking === "check" && <CheckDialog chat={chat} check={state.check} onClose={close} />}
      {asking === "merge" && <MergeDialog chats={[chat]} onClose={close} />}
      {asking === "pushBase" && <PushBaseDialog chat={chat.id} state={state} onClose={close} />}
      {(asking === "cleanUp" || asking === "discard") && <DiscardDialog chat={chat.id} onClose={close} />}
      {(asking === "pullRequest" || asking === "openPullRequest" || asking === "mergePullRequest") && (
        <PullRequestDialog chat={chat} onClose={close} />
      )}
      {asking === "abort" && (
        <ConfirmDialog
          low
          danger
          label={`Abort the ${operation}?`}
          confirm="Abort"
          onConfirm={async () => start("abort")}
          onClose={close}
        >
          <p className="text-sm text-muted">
            The branch and its files go back to how they were before the {operation}. Edits made since then are undone
            too.
          </p>
        </ConfirmDialog>
      )}
      {asking === "forcePush" && (
        <ConfirmDialog
          low
          danger
          label={`Force-push to ${state.remote?.name}?`}
          confirm="Force-push"
          onConfirm={async () => start("forcePush")}
          onClose={close}
        >
          <p className="text-sm text-muted wrap-anywhere">
            {state.branch} has rewritten commits that it had pushed, and this replaces them. It is refused if someone
            else has pushed to the branch.
          </p>
        </ConfirmDialog>
      )}
      {untrusted && (
        <ConfirmDialog
          low
          label="Trust this folder?"
          confirm="Trust and continue"
          onConfirm={() => client.call("folder/trust", { path: chat.cwd }).then(() => start(untrusted.step))}
          onClose={() => setUntrusted(undefined)}
        >
          <TrustNote reason={untrusted.message} />
        </ConfirmDialog>
      )}
    </>
  );
  return { take, running, outcome, clearOutcome: () => setOutcome(undefined), dialogs };
}
