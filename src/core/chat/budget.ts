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
import { budgetsOf, followFamily, leftUsdOf, type Sharing, timeSpent } from "./shared-budget.ts";
import type { ChatState } from "./state.ts";
import { addNotice, moveCheck, type Transition, touch, updateRun } from "./transition.ts";
import { beginTurn, fail, retryTurn } from "./turns.ts";

export type BudgetState = Budget &
  Sharing & {
    /** The budget has cut this short, and it goes on once there is room. */
    cut?: "turn" | "check";
    /** The chat has said that its agent reports no cost. */
    warned?: boolean;
  };

const CONTINUATION = `Continue where you left off.

Your budget ran out, and has been raised. Finish what you were asked to do, and do not repeat what is done already.`;

/** Returns when the time runs out, while the chat works. */
export function budgetEnd(state: ChatState): number | undefined {
  if (state.budget?.workingSince === undefined || state.failure?.cause === "budget") return undefined;
  const ends = budgetsOf(state).flatMap(({ seconds, spent: { workedMs, since } }) =>
    seconds ? Math.ceil(since.reduce((total, start) => total + start, seconds * 1000 - workedMs) / since.length) : [],
  );
  return ends.length ? Math.min(...ends) : undefined;
}

/** Refuses a child of this chat if the budget that they would share is used up, or could never stop it. */
export function requireBudgetLeft(parent: ChatState, child: { name: string; reportsNoCost?: boolean }, now: number) {
  if (overrun(parent, now)) throw new Refusal("limit", "This chat's budget is used up.");
  const budgets = budgetsOf(parent);
  if (child.reportsNoCost && budgets.length && !budgets.some(({ seconds }) => seconds)) {
    throw new Refusal("limit", `${child.name} reports no cost, so this chat's budget could never stop it.`);
  }
}

/** Looks at what the family has spent, and goes on if an ancestor's budget has been raised. */
export function shareBudget(tx: Transition): void {
  const before = leftUsdOf(tx.state);
  if (!followFamily(tx)) return;
  if (leftUsdOf(tx.state) !== before) updateRun(tx, { outdated: true });
  goOnIfRoom(tx, REINS);
}

export function setBudget(tx: Transition, { usd, seconds }: BudgetLimits, by: Actor): void {
  const { state } = tx;
  const limits = describeBudget({ usd, seconds });
  if (!limits && !state.budget) return;
  // A child that a shared budget has stopped parts from it, or raising its own would change nothing.
  const shared = { ...state, budget: state.budget && { ...state.budget, usd: undefined, seconds: undefined } };
  const parts = state.failure?.cause === "budget" && !!overrun(shared, tx.context.now);
  // A process is told what is left only as it starts.
  if (parts || usd !== state.budget?.usd) updateRun(tx, { outdated: true });
  state.budget = { workedMs: 0, ...state.budget, usd, seconds, ...(parts && { isApart: true }) };
  followFamily(tx);
  const what = limits ? `Budget of ${limits}` : "No budget";
  const text = limits ? `${what}, set by ${by.name}` : `The budget was removed by ${by.name}`;
  addNotice(tx, { topic: "info", text, access: { what: [what], why: `Set by ${by.name}`, by } });
  goOnIfRoom(tx, by);
  if (!limits && !state.ancestors?.length) state.budget = undefined;
}

function goOnIfRoom(tx: Transition, by: Actor): void {
  const { state, context } = tx;
  if (!overrun(state, context.now) && !state.archived && !activityOf(state)?.exclusive) retryWithinBudget(tx, by);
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

function overrun(state: ChatState, now: number): Failure | undefined {
  for (const { usd, seconds, spent, isShared, head } of budgetsOf(state)) {
    const whose = head ? `, which this chat shares with chat ${head.slice(0, 8)},` : "";
    if (usd && spent.usd >= usd) {
      const cost = `${isShared ? "the chat and its family have" : "the chat has"} cost ${dollars(spent.usd)}`;
      return { cause: "budget", message: `The budget of ${dollars(usd)}${whose} is used up: ${cost}.` };
    }
    if (seconds && timeSpent(spent, now) >= seconds * 1000) {
      return { cause: "budget", message: `The budget of ${describeDuration(seconds * 1000)}${whose} is used up.` };
    }
  }
  return undefined;
}
