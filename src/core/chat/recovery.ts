import type { Failure } from "../../protocol/chat.ts";
import type { ItemBody } from "../../protocol/item.ts";
import { isWider } from "../modes.ts";
import { assertMode, completeChange } from "./mode-changes.ts";
import { findLostSteered } from "./queue.ts";
import { addNoteToRequests } from "./requests.ts";
import { endRun, failRun, releaseRun } from "./runs.ts";
import type { ChatState } from "./state.ts";
import { type Transition, updateRun } from "./transition.ts";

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
  state.held = false;
  findLostSteered(tx);
  if (!state.run) return;
  if (kept && state.run.reported && state.turn?.phase !== "stopping") reattach(tx);
  else if (state.turn?.phase === "unsent") endRun(tx);
  else if (state.turn?.phase === "sent" && !state.run.reported && !state.requests.length) {
    // It was being resumed, and has run nothing yet.
    releaseRun(tx);
    state.turn = { ...state.turn, phase: "parked" };
  } else loseRun(tx, isOverdue(state) ? ENDED_AT_LIMIT : ENDED_WITH_HOST);
}

function isOverdue({ run }: ChatState): boolean {
  return Boolean(run?.overdue && run.reported && isWider(run.reported, run.overdue.back));
}

function reattach(tx: Transition): void {
  const { run } = tx.state;
  if (!run) return;
  // A plan's approval was journaled and stands. Any other widening was never acknowledged.
  if (run.change?.widening?.cause === "plan-approved") completeChange(tx);
  updateRun(tx, { change: null, attaching: true });
  tx.effects.push({ type: "attach", run: run.id });
  // A narrowing was journaled, and may never have left.
  if (run.change && !run.change.widening) assertMode(tx);
}

/** The process died. A turn that waits for a person keeps waiting, and any other has failed. */
export function loseRun(tx: Transition, failure: Failure): void {
  const { state } = tx;
  if (state.turn?.phase !== "sent" || !state.agentSessionId || !waitsOnPerson(state)) {
    failRun(tx, failure);
    return;
  }
  const repeats =
    state.requests.some(({ request }) => request.subagent) || wasRunningTool(state, tx.context.unfinishedItems());
  const warning = repeats ? " Other work of this turn was cut short, and the agent may start it again." : "";
  releaseRun(tx);
  state.turn = { ...state.turn, phase: "parked", staysIn: undefined };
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
