import type { Failure } from "../../protocol/chat.ts";
import type { ItemBody } from "../../protocol/item.ts";
import { JOB_LABELS } from "../../protocol/job.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { isDelegating, isSteering } from "./activity.ts";
import { endWait, resumesAt } from "./limit-wait.ts";
import { assertMode, completeChange, reconcileMode } from "./mode-changes.ts";
import { runOf, turnOf } from "./owner.ts";
import { findLostSteered } from "./queue.ts";
import { withdrawAllRequests } from "./requests.ts";
import { addNotice, type Transition, updateTurn } from "./transition.ts";
import { endTurn } from "./turns.ts";

/** Ends the process, and the requests that it waits on. The turn is the caller's to end. */
export function endRun(tx: Transition): void {
  withdrawAllRequests(tx, "The agent's process ended.");
  releaseRun(tx);
}

/** Ends the process or its preparation, or clears up after it. The chat is then asleep, and still has its turn. */
export function releaseRun(tx: Transition): void {
  const { state } = tx;
  if (state.owner.kind !== "agent" && state.owner.kind !== "preparing") return;
  // A person chose it, and the next launch is checked against it.
  completeChange(tx);
  tx.items.push(...tx.context.unfinishedItems().map(cutShort));
  if (state.tasks.length) {
    const titles = state.tasks.map((task) => task.title).join(", ");
    addNotice(tx, { topic: "stopped", text: `Background work ended with the agent's process: ${titles}` });
    state.tasks = [];
  }
  // No UI has checked the new flags, and a wrong one would fail every later launch.
  const next = state.owner.kind === "preparing" ? state.owner.next : undefined;
  const terminalArgs = next?.kind === "terminal" && next.session.earlierArgs;
  if (terminalArgs) state.settings = { ...state.settings, terminalArgs };
  state.owner = { kind: "asleep", turn: turnOf(state) };
  tx.effects.push({ type: "end" });
  findLostSteered(tx);
}

export function cutShort(item: ItemBody): ItemBody {
  if (item.kind === "tool") return { ...item, status: "interrupted" };
  if (item.kind === "notice" && item.job?.status === "running") {
    const text = `${JOB_LABELS[item.job.kind]} had not finished`;
    return { ...item, text, job: { ...item.job, status: "interrupted" } };
  }
  return item.kind === "assistant" || item.kind === "thinking" ? { ...item, streaming: false } : item;
}

/** Ends the process and the turn, as a person asked. */
export function stopRun(tx: Transition): void {
  withdrawAllRequests(tx, "The turn was stopped.");
  endWait(tx);
  releaseRun(tx);
  endTurn(tx, { type: "stopped" });
}

/** Asks the agent to stop, and keeps its process if it has one. */
export function stopTurn(tx: Transition): void {
  const { state } = tx;
  const turn = turnOf(state);
  if (resumesAt(state)) {
    endWait(tx);
    if (!state.requests.length && !isDelegating(state)) addNotice(tx, { topic: "stopped", text: "Stopped" });
  }
  // Between two turns there is nothing to interrupt, and a steered prompt is still the agent's.
  if (!turn && isSteering(state)) endRun(tx);
  else if (turn && state.owner.kind === "preparing") stopRun(tx);
  else if (turn?.phase === "unsent") endTurn(tx, { type: "stopped" });
  else if (turn || state.requests.length || isDelegating(state)) {
    if (!turn) addNotice(tx, { topic: "stopped", text: "Stopped" });
    updateTurn(tx, { phase: "stopping", owed: [] });
    tx.effects.push({ type: "interrupt", turn: turn?.id });
  }
}

export function switchSession({ state }: Transition, id: string | null): void {
  if (id === state.agentSessionId) return;
  if (state.agentSessionId) state.earlierSessions = [state.agentSessionId, ...state.earlierSessions];
  state.agentSessionId = id;
  state.transcriptCursor = null;
}

export function failRun(tx: Transition, failure: Failure): void {
  endRun(tx);
  endTurn(tx, { type: "failed", failure });
}

/** Takes the agent's reply to a change of mode. One that a later change has replaced is ignored. */
export function settleChange(tx: Transition, changeId: string, refused: string | undefined): void {
  const change = runOf(tx.state)?.change;
  if (change?.id !== changeId) return;
  if (refused === undefined) {
    completeChange(tx);
    reconcileMode(tx);
    return;
  }
  const message = `The agent did not switch to ${MODE_LABELS[change.mode]}: ${refused}`;
  if (change.widening) {
    addNotice(tx, { topic: "error", text: message });
    assertMode(tx);
  } else failRun(tx, { cause: "mode", message });
}
