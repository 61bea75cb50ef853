import type { BudgetLimits } from "../../protocol/unattended.ts";
import type { ChatState } from "./state.ts";
import type { Transition } from "./transition.ts";

/** `since` holds the start of each stretch of work that is under way, which `workedMs` leaves out. */
export type Spending = { usd: number; workedMs: number; since: number[] };

/** A chat spends from a pool, together with the `others` of the family whose head has these limits. */
export type Pool = BudgetLimits & { others: Spending; head?: string };

export type Sharing = {
  /** Each descendant had spent this when the chat last looked. One that is deleted stays listed. */
  below?: Record<string, Spending>;
  /** These are the budgets of its ancestors. */
  above?: Pool[];
  /** A person has given it a budget in place of those. */
  isApart?: boolean;
  /** The turn has cost about this much, which `usage` gets only as it ends. */
  turnUsd?: number;
};

type Spender = Pick<ChatState, "budget" | "usage">;

export function hasLimits(limits: BudgetLimits | undefined): boolean {
  return !!(limits?.usd || limits?.seconds);
}

/** Returns each budget that binds the chat, with what has been spent from it in all. */
export function budgetsOf(state: Spender): (BudgetLimits & { spent: Spending; isShared: boolean; head?: string })[] {
  const { usd, seconds, below = {}, above = [] } = state.budget ?? {};
  const own = spendingOf(state);
  const isShared = Object.keys(below).length > 0;
  // An agent that spends alone stops itself, at the exact amount.
  const spent = isShared ? sum([own, ...Object.values(below)]) : { ...own, usd: state.usage.costUsd };
  const inherited = above.map(({ others, ...limits }) => ({ ...limits, spent: sum([own, others]), isShared: true }));
  return [{ usd, seconds, spent, isShared }, ...inherited].filter(hasLimits);
}

export function leftUsdOf(state: Spender): number | undefined {
  const left = budgetsOf(state).flatMap(({ usd, spent }) => (usd ? usd - spent.usd : []));
  return left.length ? Math.min(...left) : undefined;
}

export function timeSpent({ workedMs, since }: Spending, now: number): number {
  return since.reduce((total, start) => total + Math.max(0, now - start), workedMs);
}

/** Notes what the rest of the family has spent. Returns whether an ancestor's limits have changed. */
export function followFamily({ state, context }: Transition): boolean {
  const { budget } = state;
  const ended = (spending: Spending) => ({ ...spending, workedMs: timeSpent(spending, context.now), since: [] });
  const ancestors = (state.ancestors ?? []).map(({ id }) => ({ id, head: context.stateOf?.(id) }));
  const above = ancestors.flatMap(({ id, head }): Pool[] => {
    const last = budget?.above?.find((pool) => pool.head === id);
    if (!head) return last ? [{ ...last, others: ended(last.others) }] : [];
    if (!head.budget || !hasLimits(head.budget)) return [];
    const { usd, seconds, below = {} } = head.budget;
    const rest = Object.entries(below).flatMap(([other, spending]) => (other === state.id ? [] : spending));
    return [{ head: id, usd, seconds, others: sum([spendingOf(head), ...rest]) }];
  });
  if (!budget && !above.length) return false;

  const known = Object.entries(budget?.below ?? {}).map(([id, spending]) => [id, ended(spending)]);
  const living = hasLimits(budget) ? (context.descendantsOf?.(state.id) ?? []) : [];
  const below = Object.fromEntries([...known, ...living.map((each) => [each.id, spendingOf(each)])]);
  const now = { below, above: budget?.isApart ? [] : above };
  const before = { below: budget?.below ?? {}, above: budget?.above ?? [] };
  if (JSON.stringify(now) === JSON.stringify(before)) return false;
  state.budget = { workedMs: 0, ...budget, ...now };
  return limitsOf(now.above) !== limitsOf(before.above);
}

/** The others' work may have ended with the last host. Each says so itself if it goes on. */
export function forgetOthersWork({ state }: Transition): void {
  const { below, above } = state.budget ?? {};
  if (!state.budget || !(below || above)) return;
  state.budget = {
    ...state.budget,
    below: Object.fromEntries(Object.entries(below ?? {}).map(([id, each]) => [id, { ...each, since: [] }])),
    above: above?.map((pool) => ({ ...pool, others: { ...pool.others, since: [] } })),
  };
}

function limitsOf(pools: Pool[]): string {
  return JSON.stringify(pools.map(({ usd, seconds }) => [usd, seconds]));
}

function spendingOf({ budget, usage }: Spender): Spending {
  const { turnUsd = 0, workedMs = 0, workingSince } = budget ?? {};
  return { usd: usage.costUsd + turnUsd, workedMs, since: workingSince === undefined ? [] : [workingSince] };
}

function sum(all: Spending[]): Spending {
  return {
    usd: all.reduce((total, { usd }) => total + usd, 0),
    workedMs: all.reduce((total, { workedMs }) => total + workedMs, 0),
    since: all.flatMap(({ since }) => since),
  };
}
