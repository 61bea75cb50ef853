import type { Failure } from "../../protocol/chat.ts";
import { type Turn, turnOf } from "./owner.ts";
import type { ChatState } from "./state.ts";
import { addNotice, type Transition } from "./transition.ts";

/** A turn has met a usage limit or an outage. This lasts until the agent gets work done again, or a person steps in. */
export type LimitWait = {
  failure: Failure;
  /** The chat goes on at this time. It is unset while a try is under way. */
  until?: number;
  /** This many tries have been refused. */
  tries: number;
  /** This is the prompt of the last try, as long as nothing has come of it or after it. */
  continuation?: string;
};

/** These are the pauses before each try, which add up to about an hour. A known reset may lengthen one. */
const PAUSES_MS = [30, 60, 120, 240, 480, 900, 900, 900].map((seconds) => seconds * 1000);

export function resumesAt({ limitWait }: ChatState): number | undefined {
  return limitWait?.until;
}

/** Makes the chat wait instead of failing, if the cause will pass and tries are left. `earlier` led to this turn. */
export function beginWait(tx: Transition, turn: Turn, failure: Failure, earlier: LimitWait | undefined): boolean {
  const { state, context } = tx;
  const tries = earlier ? earlier.tries + 1 : 0;
  const pause = PAUSES_MS[tries];
  if (!failure.resumable || !context.autoResume?.() || pause === undefined) return false;
  const isLimit = failure.cause === "rate-limit";
  const reset = (isLimit && state.rateLimit?.status === "reached" && state.rateLimit.resetsAt) || 0;
  const until = !earlier && reset > context.now ? reset : Math.max(reset, context.now + pause);
  const continuation = turn.id === earlier?.continuation ? turn.id : undefined;
  state.limitWait = { failure, until, tries, continuation };
  if (earlier?.failure.cause !== failure.cause) {
    const text = `Interrupted by ${isLimit ? "a usage limit" : "an outage of the model's API"}`;
    addNotice(tx, { topic: "retry", text, detail: failure.detail ?? failure.message });
  }
  return true;
}

export function endWait({ state }: Transition): void {
  state.limitWait = undefined;
}

/** Makes the next try at once, with all the tries to come. */
export function resumeNow({ state, context }: Transition): void {
  if (state.limitWait?.until) state.limitWait = { ...state.limitWait, until: context.now, tries: 0 };
}

/** Says whether the turn is that of a continuation. */
export function isContinuing(state: ChatState): boolean {
  return state.limitWait?.continuation !== undefined && turnOf(state)?.id === state.limitWait.continuation;
}
