import { describeDuration } from "../../protocol/duration.ts";
import type { ModeCause, ModeChange } from "../../protocol/item.ts";
import { MODE_LABELS, type Mode, type TimeLimit } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import { enter, isWider, limitsOn, limitUntil, outlasts } from "../modes.ts";
import { planCeiling, refuseApprover } from "../roles.ts";
import { runOf, startedRunOf, terminalOf } from "./owner.ts";
import type { ChatState, Choice } from "./state.ts";
import { addNotice, type Transition, updateRun, updateTerminal } from "./transition.ts";

const CAUSES: Record<ModeCause, string> = {
  created: "for this new chat",
  like: "as in the chat before",
  forked: "as in the source chat",
  imported: "for the imported session",
  chosen: "by choice",
  "plan-approved": "when the plan was approved",
  agent: "by the agent",
  terminal: "in the terminal",
  parent: "as the chat that started it was narrowed",
  expired: "when the time limit ran out",
};

export function addModeNotice(tx: Transition, change: ModeChange): void {
  const { from, to, timeLimits: [limit] = [] } = change;
  const left = limit && limit.until > tx.context.now && to !== "plan" && describeDuration(limit.until - tx.context.now);
  const length = left ? `, for ${left}` : from === to ? ", with no time limit" : "";
  const text = `Mode set to ${MODE_LABELS[to]} ${describeCause(change)}${length}`;
  addNotice(tx, { topic: "mode", text, modeChange: change });
}

export function describeCause({ cause, by }: ModeChange): string {
  return cause === "chosen" && by ? `by ${by.name}` : CAUSES[cause];
}

/** This is the only place where a chat's mode is written. A choice that names no time limits leaves them to `enter`. */
export function journalMode(tx: Transition, mode: Mode, { cause, by, timeLimits: chosen }: Choice): void {
  const { state } = tx;
  const next = enter(state, mode);
  if (chosen && mode !== "plan") next.timeLimits = limitsOn(mode, chosen);
  const { timeLimits } = next;
  if (mode === state.mode && JSON.stringify(timeLimits) === JSON.stringify(state.timeLimits)) return;
  addModeNotice(tx, { from: state.mode, to: mode, cause, ...(by && { by }), ...(timeLimits && { timeLimits }) });
  Object.assign(state, next);
  if (by) state.offeredMode = null;
}

/**
 * Starts a change that someone chose, and returns its id if the agent has to be told. Narrowing is journaled now and
 * widening once the agent confirms it. A process that is not ready yet is checked when it is.
 */
export function beginChange(tx: Transition, mode: Mode, choice: Choice & { by: Actor }): string | undefined {
  const { cause, by } = choice;
  const terminal = terminalOf(tx.state);
  const widens = isWider(mode, tx.state.mode) || isWider(mode, terminal?.pending?.mode ?? mode);
  if (widens && by.kind === "agent") throw new Refusal("forbidden", "Only a person can widen a chat's mode.");
  if (widens && cause !== "plan-approved") refuseApprover(by, "widen a chat's mode");
  if (terminal) {
    // Plan would take that change's place, and its approval would lead back to the wider level.
    if (mode === "plan" && planCeiling(tx.state) !== tx.state.level) {
      refuseApprover(by, "enter Plan until the terminal has taken the narrower mode that was chosen");
    }
    if (mode === tx.state.mode) journalMode(tx, mode, choice);
    // Even the mode that it last told of, as it may have left that since.
    updateTerminal(tx, { pending: { mode, ...choice } });
    return undefined;
  }
  const ready = startedRunOf(tx.state) !== undefined;
  if (!widens || !ready) journalMode(tx, mode, choice);
  if (!ready) return undefined;
  const id = tx.context.newId();
  updateRun(tx, {
    change: { id, mode, ...(widens && { widening: choice }) },
    ...(widens && { overdue: undefined }),
  });
  return id;
}

export function chooseMode(tx: Transition, mode: Mode, by: Actor, seconds?: number): void {
  const { state, context } = tx;
  if (state.reviews && mode !== "plan")
    throw new Refusal("forbidden", "A second opinion only reads, so it stays in Plan.");
  const timeLimits = seconds ? limitsUntil(state, mode, by, context.now + seconds * 1000) : limitsKept(state, mode, by);
  const change = beginChange(tx, mode, { cause: "chosen", by, timeLimits });
  if (change) tx.effects.push({ type: "setMode", mode, change });
}

/**
 * Returns the limits on a mode that is chosen without one. Going back to a timed level keeps its deadline. Any other choice
 * is for good, if it is made by someone who could widen the chat.
 */
export function limitsKept(state: ChatState, mode: Mode, by: Actor): TimeLimit[] {
  const isTimed = mode === state.level || state.timeLimits?.some(({ back }) => back === mode);
  const goesBack = mode === "plan" || (isTimed && mode !== state.mode);
  return ((goesBack || !mayWiden(by)) && enter(state, mode).timeLimits) || [];
}

function limitsUntil(state: ChatState, mode: Mode, by: Actor, until: number): TimeLimit[] {
  if (mode === "plan") throw new Refusal("invalid", "Plan takes no time limit, as only a person can end it.");
  const timeLimits = limitUntil(state, mode, until);
  if (!timeLimits) {
    const earlier = MODE_LABELS[state.timeLimits?.at(-1)?.back ?? state.level];
    const problem = `A time limit only narrows, and after ${MODE_LABELS[mode]} this chat would return to ${earlier}.`;
    throw new Refusal("invalid", `${problem} Switch to a narrower level first, or leave the limit out.`);
  }
  if (outlasts({ mode, timeLimits }, state.timeLimits)) {
    if (by.kind === "agent") throw new Refusal("forbidden", "Only a person can extend a time limit.");
    refuseApprover(by, "extend a time limit");
  }
  return timeLimits;
}

function mayWiden({ kind, role }: Actor): boolean {
  return kind !== "agent" && role !== "approve";
}

/** Journals a pending widening, and forgets the change. */
export function completeChange(tx: Transition): void {
  const change = runOf(tx.state)?.change;
  if (change?.widening) journalMode(tx, change.mode, change.widening);
  if (change) updateRun(tx, { change: null, ...(change.widening && { overdue: undefined }) });
}

/** Tells the agent the journaled mode. */
export function assertMode(tx: Transition): void {
  const change = { id: tx.context.newId(), mode: tx.state.mode };
  updateRun(tx, { change });
  tx.effects.push({ type: "setMode", mode: change.mode, change: change.id });
}

/** The agent may narrow by itself. A wider mode that no person chose is put back. */
export function reconcileMode(tx: Transition): void {
  const { owner, mode } = tx.state;
  if (owner.kind !== "agent" || owner.phase !== "ready" || owner.run.change) return;
  const { run } = owner;
  if (!isWider(run.reported, mode)) {
    journalMode(tx, run.reported, { cause: "agent" });
    return;
  }
  const text = `The agent switched to ${MODE_LABELS[run.reported]}, which nobody chose. Reins put it back to ${MODE_LABELS[mode]}.`;
  addNotice(tx, { topic: "mode", text });
  assertMode(tx);
}
