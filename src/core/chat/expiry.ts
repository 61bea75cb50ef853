import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import { asOf, cappedAt, isWider } from "../modes.ts";
import { assertMode, journalMode } from "./mode-changes.ts";
import type { ChatState, TerminalSession } from "./state.ts";
import { askToLeave } from "./terminal.ts";
import { addNotice, type Transition, updateRun, updateTerminal } from "./transition.ts";

/** Runs before and after every input, so no timer has to be on time for a chat to be right. */
export function expire(tx: Transition): void {
  const { state, context } = tx;
  if (state.terminal) expirePending(tx, state.terminal);
  const overdue = state.timeLimits?.findLast(({ until }) => until <= context.now);
  if (!overdue) return;
  const next = asOf(state, context.now);
  if (state.mode === "plan") {
    const text = `The time limit on ${MODE_LABELS[state.level]} ran out, so Plan now leads to ${MODE_LABELS[next.level]}`;
    addNotice(tx, { topic: "mode", text, modeChange: { from: "plan", to: "plan", cause: "expired" } });
    Object.assign(state, next);
  } else if (state.terminal) narrowTerminal(tx, state.terminal, next.mode);
  else {
    journalMode(tx, next.mode, { cause: "expired" });
    if (!state.run?.reported) return;
    updateRun(tx, { overdue });
    // A widening that is under way is a person's later choice, and has its own limits.
    if (!state.run.change?.widening) assertMode(tx);
  }
}

/** The limit stays on the chat until the terminal has left the level, so that it holds for Plan too. */
function narrowTerminal(tx: Transition, { pending, observed }: TerminalSession, mode: Mode): void {
  if (!pending || isWider(pending.mode, mode)) updateTerminal(tx, { pending: { mode, cause: "expired" } });
  if (!observed) askToLeave(tx, "now");
}

function expirePending(tx: Transition, { pending }: TerminalSession): void {
  if (!pending?.timeLimits || pending.mode === "plan") return;
  const { now } = tx.context;
  const mode = cappedAt(pending.mode, pending.timeLimits, now);
  // Its limits stay, in case the terminal has taken the level and has yet to say so.
  if (mode !== pending.mode) updateTerminal(tx, { pending: { ...pending, mode } });
}

/** When `expire` next has something to do. */
export function nextExpiry({ mode, timeLimits = [], terminal }: ChatState): number | undefined {
  const pending = terminal?.pending;
  const unmet = timeLimits.filter(({ back }) => !pending || mode === "plan" || isWider(pending.mode, back));
  const ofPending = pending?.timeLimits?.filter(({ back }) => isWider(pending.mode, back)) ?? [];
  const moments = [...unmet, ...ofPending].map(({ until }) => until);
  return moments.length ? Math.min(...moments) : undefined;
}

/** From when the chat's process would be wider than it may be, if nobody told it anything more. */
export function processDeadline({ run, mode, timeLimits = [] }: ChatState): number | null {
  if (!run) return null;
  const { reported, change, overdue } = run;
  const held = [mode, reported ?? mode, change?.mode ?? mode];
  const limits = [...timeLimits, ...(change?.widening?.timeLimits ?? []), ...(overdue ? [overdue] : [])];
  const moments = limits.filter(({ back }) => held.some((each) => isWider(each, back))).map(({ until }) => until);
  return moments.length ? Math.min(...moments) : null;
}
