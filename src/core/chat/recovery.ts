import type { Failure } from "../../protocol/chat.ts";
import type { ItemBody } from "../../protocol/item.ts";
import { isWider } from "../modes.ts";
import { isDelegating } from "./activity.ts";
import { loseTranscript } from "./history.ts";
import { endMaintenance } from "./maintenance.ts";
import { assertMode, completeChange } from "./mode-changes.ts";
import type { Run } from "./owner.ts";
import { startedRunOf, turnOf } from "./owner.ts";
import { findLostSteered } from "./queue.ts";
import { addNoteToRequests } from "./requests.ts";
import { endRun, failRun, releaseRun } from "./runs.ts";
import type { ChatState } from "./state.ts";
import { setTurn, type Transition, updateRun, updateTurn } from "./transition.ts";

export const ENDED_WITH_HOST: Failure = {
  cause: "interrupted",
  message: "The turn was interrupted: its agent ended with the host.",
};

const ENDED_AT_LIMIT: Failure = {
  cause: "interrupted",
  message: "The turn was interrupted: its time limit ran out while no host could tell the agent.",
};

/** A new host finds the chat. `kept` says whether the keeper still holds its process. */
export function recover(tx: Transition, kept: boolean): void {
  const { state } = tx;
  const { owner } = state;
  const phase = turnOf(state)?.phase;
  findLostSteered(tx);
  switch (owner.kind) {
    case "asleep":
    case "terminal":
      break;
    case "maintenance":
      endMaintenance(tx);
      break;
    case "preparing":
      startAgain(tx);
      break;
    case "agent": {
      const hasStarted = owner.phase !== "starting";
      if (kept && hasStarted && phase !== "stopping") reattach(tx, owner);
      else if (phase === "unsent" || (phase === "sent" && !hasStarted && !state.requests.length)) startAgain(tx);
      else loseRun(tx, isOverdue(owner.run) ? ENDED_AT_LIMIT : ENDED_WITH_HOST);
      break;
    }
    default:
      owner satisfies never;
  }
}

/** The turn has run nothing in this process, so it gets another. */
function startAgain(tx: Transition): void {
  endRun(tx);
  if (turnOf(tx.state)?.phase === "sent") updateTurn(tx, { phase: "parked" });
}

function isOverdue({ overdue, reported }: Run): boolean {
  return overdue !== undefined && isWider(reported, overdue.back);
}

function reattach(tx: Transition, owner: ChatState["owner"] & { kind: "agent" }): void {
  const { run } = owner;
  tx.state.owner = { ...owner, phase: "attaching" };
  // A plan's approval was journaled and stands. Any other widening was never acknowledged.
  if (run.change?.widening?.cause === "plan-approved") completeChange(tx);
  updateRun(tx, { change: null });
  tx.effects.push({ type: "attach", run: run.id });
  // A narrowing was journaled, and may never have left.
  if (run.change && !run.change.widening) assertMode(tx);
}

/** The process died. A turn that waits for a person keeps waiting, and any other has failed. */
export function loseRun(tx: Transition, failure: Failure): void {
  const { state } = tx;
  // A subagent's report would have begun a turn. That turn fails, or the lost work would count as done.
  if (!turnOf(state) && isDelegating(state)) setTurn(tx, { id: tx.context.newId(), phase: "sent", prompted: false });
  const phase = turnOf(state)?.phase;
  // Some agents can tell that a transcript is gone only by trying to resume it.
  const resumes = phase === "sent" && !startedRunOf(state) && turnOf(state)?.owed?.length;
  if (failure.cause === "transcript" && (phase === "unsent" || resumes) && state.agentSessionId) {
    endRun(tx);
    loseTranscript(tx);
    return;
  }
  if (phase !== "sent" || !state.agentSessionId || !waitsOnPerson(state)) {
    failRun(tx, failure);
    return;
  }
  const repeats =
    state.requests.some(({ request }) => request.subagent) || wasRunningTool(state, tx.context.unfinishedItems());
  const warning = repeats ? " Other work of this turn was cut short, and the agent may start it again." : "";
  releaseRun(tx);
  updateTurn(tx, { phase: "parked", staysIn: undefined });
  addNoteToRequests(tx, `The agent's process has ended. Answering starts it again.${warning}`);
}

/** A background subagent does not come back with the turn, so nothing would take an answer to its request. */
function waitsOnPerson({ requests, tasks }: ChatState): boolean {
  const inBackground = tasks.some((task) => task.kind === "subagent");
  return requests.some(({ request }) => !request.subagent || !inBackground);
}

/** Calls that come after a waiting one have not begun. */
function wasRunningTool({ requests }: ChatState, unfinished: ItemBody[]): boolean {
  const first = unfinished.find((item) => item.kind === "tool");
  return first !== undefined && !requests.some(({ request }) => request.id === first.id);
}
