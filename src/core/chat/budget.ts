import { type Failure, nextQueued } from "../../protocol/chat.ts";
import { describeDuration } from "../../protocol/duration.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { type Actor, REINS } from "../../protocol/request.ts";
import type { Budget, BudgetLimits } from "../../protocol/unattended.ts";
import { describeBudget, dollars, isChecking, workedMs } from "../../protocol/unattended.ts";
import { activityOf, isDelegating, statusOf } from "./activity.ts";
import { resumesAt } from "./limit-wait.ts";
import { terminalOf, turnOf } from "./owner.ts";
import { failRun, stopTurn } from "./runs.ts";
import type { ChatState } from "./state.ts";
import { addNotice, moveCheck, type Transition, touch, updateRun } from "./transition.ts";
import { beginTurn, fail, retryTurn } from "./turns.ts";

export type BudgetState = Budget & {
  /** The budget has cut this short, and it goes on once there is room. */
  cut?: "turn" | "check";
  /** The chat has said that its agent reports no cost. */
  warned?: boolean;
};

const CONTINUATION = `Continue where you left off.

Your budget ran out, and has been raised. Finish what you were asked to do, and do not repeat what is done already.`;

/** Returns when the time runs out, while the chat works. */
export function budgetEnd({ budget, failure }: ChatState): number | undefined {
  if (!budget?.seconds || budget.workingSince === undefined || failure?.cause === "budget") return undefined;
  return budget.workingSince + budget.seconds * 1000 - budget.workedMs;
}

/** Returns limits within what is left of a chat's budget, for a chat that its agent starts. */
export function withinBudget({ budget, usage }: ChatState, named: BudgetLimits | undefined, now: number) {
  if (!budget) return named;
  const { usd, seconds } = budget;
  if (overrun({ budget, usage }, now)) throw new Refusal("limit", "This chat's budget is used up.");
  return {
    usd: usd ? Math.min(usd - usage.costUsd, named?.usd ?? usd) : named?.usd,
    seconds: seconds ? Math.min(seconds - workedMs(budget, now) / 1000, named?.seconds ?? seconds) : named?.seconds,
  };
}

export function setBudget(tx: Transition, { usd, seconds }: BudgetLimits, by: Actor): void {
  const { state, context } = tx;
  const limits = describeBudget({ usd, seconds });
  if (!limits && !state.budget) return;
  // A process is told what is left only as it starts.
  if (usd !== state.budget?.usd) updateRun(tx, { outdated: true });
  state.budget = { workedMs: 0, ...state.budget, usd, seconds };
  const what = limits ? `Budget of ${limits}` : "No budget";
  const text = limits ? `${what}, set by ${by.name}` : `The budget was removed by ${by.name}`;
  addNotice(tx, { topic: "info", text, access: { what: [what], why: `Set by ${by.name}`, by } });
  if (!overrun(state, context.now) && !state.archived && !activityOf(state)?.exclusive) retryWithinBudget(tx, by);
  if (!limits) state.budget = undefined;
}

/** Takes up what the budget has stopped. Returns whether that is why the chat had failed. */
export function retryWithinBudget(tx: Transition, by: Actor): boolean {
  const { state, context } = tx;
  if (state.failure?.cause !== "budget") return false;
  const failure = overrun(state, context.now);
  if (failure) throw new Refusal("limit", `${failure.message} Raise it in the app, or with \`reins budget\`.`);
  const cut = state.budget?.cut;
  state.budget &&= { ...state.budget, cut: undefined };
  retryTurn(tx, by);
  if (turnOf(state)) return true;
  if (cut === "check") moveCheck(tx, "due");
  if (cut === "turn") beginTurn(tx, { id: context.newId(), text: CONTINUATION, by: REINS });
  return true;
}

/** Stops whatever runs, or is about to, once the budget is used up. A person at a terminal is left alone. */
export function enforceBudget(tx: Transition): void {
  const { state, context } = tx;
  const { budget } = state;
  const failure = overrun(state, context.now);
  const turn = turnOf(state);
  if (!budget || !failure || (!turn && activityOf(state)?.exclusive)) return;
  const hasSaid = state.failure?.cause === "budget";
  const goesOn = turn ? turn.phase !== "stopping" : resumesAt(state) || (isDelegating(state) && !hasSaid);
  const checks = isChecking(state.autoCheck);
  if (!goesOn && !checks && (hasSaid || !nextQueued(state.queue))) return;
  state.budget = { ...budget, cut: goesOn ? "turn" : checks ? "check" : budget.cut };
  moveCheck(tx, "unchecked");
  // A prompt that has not left is kept for when there is room.
  if (turn?.phase === "unsent") failRun(tx, failure);
  else {
    state.retry = resumesAt(state) && !state.retry?.sent ? state.retry : null;
    if (goesOn) stopTurn(tx);
    if (!hasSaid) fail(tx, failure);
  }
  state.unread = true;
  touch(tx);
}

/** Counts the time in which the chat works. Waiting for a person, a usage limit or a slot is free. */
export function countTime({ state, context }: Transition): void {
  const { budget } = state;
  if (!budget) return;
  const works = statusOf(state) === "running" && !resumesAt(state) && !state.slotTicket && !terminalOf(state);
  if (works === (budget.workingSince !== undefined)) return;
  state.budget = { ...budget, workedMs: workedMs(budget, context.now), workingSince: works ? context.now : undefined };
}

/** Nobody knows when work that did not outlive its host ended, and the hours without a host must not count. */
export function forgetLostTime({ state }: Transition): void {
  if (state.budget?.workingSince !== undefined) state.budget = { ...state.budget, workingSince: undefined };
  if (state.attempt?.workingSince !== undefined) state.attempt = { ...state.attempt, workingSince: undefined };
}

function overrun({ budget, usage }: Pick<ChatState, "budget" | "usage">, now: number): Failure | undefined {
  if (budget?.usd && usage.costUsd >= budget.usd) {
    const message = `The budget of ${dollars(budget.usd)} is used up: the chat has cost ${dollars(usage.costUsd)}.`;
    return { cause: "budget", message };
  }
  if (!budget?.seconds || workedMs(budget, now) < budget.seconds * 1000) return undefined;
  return { cause: "budget", message: `The budget of ${describeDuration(budget.seconds * 1000)} is used up.` };
}
