import type { Chat } from "../../protocol/chat.ts";
import { isChecking } from "../../protocol/unattended.ts";
import { type MaintenanceJob, runOf, terminalOf, turnOf } from "./owner.ts";
import type { ChatState } from "./state.ts";

/** An activity is what keeps a chat busy. */
export type Activity = {
  /** The reason completes a sentence that ends in "while". */
  reason: string;
  /** The activity has the chat to itself, so a new prompt waits in the queue. */
  exclusive: boolean;
  /** The agent is not done yet, although it may take a prompt. A background command can run for ever, so it does not count. */
  unfinished?: boolean;
  /** The chat only waits to go on, and nothing runs meanwhile. */
  dormant?: boolean;
};

const JOBS: Record<MaintenanceJob, string> = {
  rewind: "its history is being changed",
  import: "its history is being read",
  move: "it is being moved",
  merge: "its branch is being merged",
  discard: "its worktree is being discarded",
  account: "its account is being changed",
};

/** This is the one rule for "busy". A chat that it returns nothing for can sleep, move or go to a terminal. */
export function activityOf(state: ChatState): Activity | undefined {
  const owner = state.owner.kind === "preparing" ? state.owner.next : state.owner;
  if (owner.kind === "terminal") return { reason: "a terminal drives it", exclusive: true };
  if (owner.kind === "maintenance") return { reason: JOBS[owner.job], exclusive: true };
  const exclusive = turnOf(state) !== undefined || isSteering(state);
  if (state.requests.length) return { reason: "a request is open", exclusive };
  if (state.slotTicket) return { reason: "it waits for a free slot", exclusive };
  if (exclusive) return { reason: "a turn is running", exclusive };
  if (isDelegating(state)) return { reason: "a subagent is working", exclusive, unfinished: true };
  if (isChecking(state.autoCheck)) return { reason: "its check is running", exclusive, unfinished: true };
  if (state.tasks.length) return { reason: "background work is running", exclusive };
  if (runOf(state)?.change) return { reason: "its mode is changing", exclusive };
  if (!state.limitWait?.until) return undefined;
  return { reason: "it waits for a usage limit or an outage to pass", exclusive, dormant: true };
}

/** Returns the activity, unless that needs no process. */
export function workOf(state: ChatState): Activity | undefined {
  const activity = activityOf(state);
  return activity?.dormant ? undefined : activity;
}

/** A background subagent works, or the agent has yet to act on its report. */
export function isDelegating(state: ChatState): boolean {
  return state.tasks.some(({ kind }) => kind === "subagent") || runOf(state)?.reportDue === true;
}

/** The chat has no process, and nothing is under way. */
export function isAtRest(state: ChatState): boolean {
  return state.owner.kind === "asleep" && !activityOf(state);
}

/** A steered prompt has not been taken in. The agent will run it even after Stop, and the next agent if that one ends. */
export function isSteering(state: ChatState): boolean {
  return state.queue.some((queued) => queued.steering);
}

export function statusOf(state: ChatState): Chat["status"] {
  if (state.requests.length) return "waiting";
  const terminal = terminalOf(state);
  const activity = activityOf(state);
  const works = terminal ? terminal.busy || state.queue.length > 0 : activity?.exclusive || activity?.unfinished;
  if (works || state.limitWait?.until) return "running";
  return state.failure ? "failed" : "idle";
}
