import type { Failure } from "../../protocol/chat.ts";
import type { ItemBody } from "../../protocol/item.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { assertMode, completeChange, reconcileMode } from "./mode-changes.ts";
import { findLostSteered } from "./queue.ts";
import { withdrawAllRequests } from "./requests.ts";
import { type ChatState, isSteering } from "./state.ts";
import { addNotice, type Transition, updateRun } from "./transition.ts";
import { endTurn } from "./turns.ts";

/** Moves the turn on if it can: to a process, and to its prompt once that has confirmed the journaled mode. */
export function advanceTurn(tx: Transition): void {
  const { state } = tx;
  const { turn } = state;
  if (!turn || state.held) return;
  // A process that is still starting would go on with a resumed turn, and takes no interrupt yet.
  if (turn.phase === "stopping" && !state.run?.reported) stopRun(tx);
  else if (turn.phase === "parked" && !state.requests.length) {
    state.turn = { ...turn, phase: "sent" };
    launch(tx, turn.id);
  } else if (turn.phase === "unsent") {
    if (state.run?.outdated && !state.tasks.length && !state.requests.length) endRun(tx);
    if (!state.run) launch(tx);
    else if (state.run.reported && !state.run.change && !state.run.attaching) {
      state.turn = { ...turn, phase: "sent" };
      updateRun(tx, { sent: [{ id: turn.id, steered: false }] });
      tx.effects.push({ type: "prompt", promptId: turn.id });
    }
  }
}

function launch(tx: Transition, resumeTurn?: string): void {
  const id = tx.context.spareRun ?? tx.context.newId();
  tx.state.run = { id, pid: null, reported: null, change: null, attaching: false, outdated: false };
  tx.effects.push({ type: "launch", run: id, ...(resumeTurn && { resumeTurn }) });
}

/** Ends the process, and the requests that it waits on. The turn is the caller's to end. */
export function endRun(tx: Transition): void {
  withdrawAllRequests(tx, "The agent's process ended.");
  releaseRun(tx);
}

/** Ends the process, or clears up after it. */
export function releaseRun(tx: Transition): void {
  const { state } = tx;
  if (!state.run) return;
  // A person chose it, and the next launch is checked against it.
  completeChange(tx);
  tx.items.push(...tx.context.unfinishedItems().map(cutShort));
  if (state.tasks.length) {
    const titles = state.tasks.map((task) => task.title).join(", ");
    addNotice(tx, { topic: "stopped", text: `Background work ended with the agent's process: ${titles}` });
    state.tasks = [];
  }
  state.run = null;
  tx.effects.push({ type: "end" });
  findLostSteered(tx);
}

export function cutShort(item: ItemBody): ItemBody {
  if (item.kind === "tool") return { ...item, status: "interrupted" };
  return item.kind === "assistant" || item.kind === "thinking" ? { ...item, streaming: false } : item;
}

/** Ends the process and the turn, as a person asked. */
export function stopRun(tx: Transition): void {
  withdrawAllRequests(tx, "The turn was stopped.");
  releaseRun(tx);
  endTurn(tx, { type: "stopped" });
}

/** Why the process is needed, if it is. */
export function keepsAwake(state: ChatState): string | undefined {
  if (state.terminal) return "a terminal drives it";
  if (state.requests.length) return "a request is open";
  if (state.turn || isSteering(state)) return "a turn is running";
  if (state.tasks.length) return "background work is running";
  return state.run?.change ? "its mode is changing" : undefined;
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

/** The agent's reply to a change of mode. One that a later change has replaced is ignored. */
export function settleChange(tx: Transition, changeId: string, refused: string | undefined): void {
  const change = tx.state.run?.change;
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
