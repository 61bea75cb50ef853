import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import { asOf, cappedAt, isWider } from "../modes.ts";
import { assertMode, journalMode } from "./mode-changes.ts";
import { startedRunOf, type TerminalSession, terminalOf } from "./owner.ts";
import type { ChatState } from "./state.ts";
import { askToLeave } from "./terminal.ts";
import { addNotice, type Transition, updateRun, updateTerminal } from "./transition.ts";

/** Runs before and after every input, so no timer has to be on time for a chat to be right. */
export function expire(tx: Transition): void {
  const { state, context } = tx;
  expirePending(tx);
  const overdue = state.timeLimits?.findLast(({ until }) => until <= context.now);
  if (!overdue) return;
  const next = asOf(state, context.now);
  if (state.mode === "plan") {
    const text = `The time limit on ${MODE_LABELS[state.level]} ran out, so Plan now leads to ${MODE_LABELS[next.level]}`;
    addNotice(tx, { topic: "mode", text, modeChange: { from: "plan", to: "plan", cause: "expired" } });
    Object.assign(state, next);
  } else if (state.owner.kind === "terminal") narrowTerminal(tx, state.owner.session, next.mode);
  else {
    journalMode(tx, next.mode, { cause: "expired" });
    const run = startedRunOf(state);
    if (!run) return;
    updateRun(tx, { overdue });
    // A widening that is under way is a person's later choice, and has its own limits.
    if (!run.change?.widening) assertMode(tx);
  }
}

/** The limit stays on the chat until the terminal has left the level, so that it holds for Plan too. */
function narrowTerminal(tx: Transition, { pending, observed }: TerminalSession, mode: Mode): void {
  if (!pending || isWider(pending.mode, mode)) updateTerminal(tx, { pending: { mode, cause: "expired" } });
  if (!observed) askToLeave(tx, "now");
}

function expirePending(tx: Transition): void {
  const pending = terminalOf(tx.state)?.pending;
  if (!pending?.timeLimits || pending.mode === "plan") return;
  const { now } = tx.context;
  const mode = cappedAt(pending.mode, pending.timeLimits, now);
  // Its limits stay, in case the terminal has taken the level and has yet to say so.
  if (mode !== pending.mode) updateTerminal(tx, { pending: { ...pending, mode } });
}

/** Returns when `expire` next has something to do. */
export function nextExpiry(state: ChatState): number | undefined {
  const { mode, timeLimits = [] } = state;
  const pending = terminalOf(state)?.pending;
  const unmet = timeLimits.filter(({ back }) => !pending || mode === "plan" || isWider(pending.mode, back));
  const ofPending = pending?.timeLimits?.filter(({ back }) => isWider(pending.mode, back)) ?? [];
  const moments = [...unmet, ...ofPending].map(({ until }) => until);
  return moments.length ? Math.min(...moments) : undefined;
}

/** Returns from when the chat's process would be wider than it may be, if nobody told it anything more. */
export function processDeadline({ owner, mode, timeLimits = [] }: ChatState): number | null {
  if (owner.kind !== "agent") return null;
  const { reported, change, overdue } = owner.run;
  const held = [mode, reported, change?.mode ?? mode];
  const limits = [...timeLimits, ...(change?.widening?.timeLimits ?? []), ...(overdue ? [overdue] : [])];
  const moments = limits.filter(({ back }) => held.some((each) => isWider(each, back))).map(({ until }) => until);
  return moments.length ? Math.min(...moments) : null;
}
