import { describeDuration } from "./duration.ts";

export const DEFAULT_ROUNDS = 3;
export const MOST_ROUNDS = 20;

/** Reins runs this check after each turn, and hands a failure back to the agent. */
export type AutoCheck = {
  /** This is the text that a person chose. Later edits to the project's check do not change it. */
  command: string;
  /** A failure is handed back at most this many times for each message. */
  rounds: number;
  /** It has been handed back this many times since the last message. */
  round: number;
  /** It is `unchecked` until a turn has finished, and `due` while the agent has other work left. */
  state: "unchecked" | "due" | "running" | "passed" | "failed";
};

/** A chat stops once it has cost `usd`, or has worked for `seconds`. */
export type BudgetLimits = { usd?: number; seconds?: number };

/** `workedMs` leaves out the stretch of work that began at `workingSince`. */
export type Budget = BudgetLimits & { workedMs: number; workingSince?: number };

export function isChecking(check: AutoCheck | undefined): boolean {
  return check?.state === "due" || check?.state === "running";
}

export function workedMs({ workedMs, workingSince }: Pick<Budget, "workedMs" | "workingSince">, now: number): number {
  return workedMs + Math.max(0, now - (workingSince ?? now));
}

export function dollars(usd: number): string {
  return `$${usd < 0.01 ? Number(usd.toFixed(6)) : usd.toFixed(2)}`;
}

export function describeBudget({ usd, seconds }: BudgetLimits): string {
  return [usd && dollars(usd), seconds && describeDuration(seconds * 1000)].filter(Boolean).join(" or ");
}

export const COST_HELP = "Use an amount of US dollars above 0, such as 5 or 2.50.";

export function parseCost(text: string): number | undefined {
  return Number(/^\$?(\d{0,6}\.?\d{1,6})$/.exec(text.trim())?.[1]) || undefined;
}
