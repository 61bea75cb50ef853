import { activityOf } from "./activity.ts";
import { budgetEnd } from "./budget.ts";
import { nextExpiry } from "./expiry.ts";
import { nextLater } from "./later.ts";
import { resumesAt } from "./limit-wait.ts";
import { nextHoldEnd } from "./queue.ts";
import type { ChatState } from "./state.ts";

/** Returns when the chat next needs a `tick`, for each kind of thing that can be due. */
export function alarmsOf(state: ChatState): Record<string, number | undefined> {
  return {
    budget: budgetEnd(state),
    timeLimit: nextExpiry(state),
    limitWait: activityOf(state)?.exclusive ? undefined : resumesAt(state),
    later: nextLater(state),
    queueHold: nextHoldEnd(state.queue),
  };
}
