import { nextExpiry } from "./expiry.ts";
import { nextHoldEnd } from "./queue.ts";
import type { ChatState } from "./state.ts";

/** Returns when the chat next needs a `tick`, for each kind of thing that can be due. */
export function alarmsOf(state: ChatState): Record<"timeLimit" | "queueHold", number | undefined> {
  return { timeLimit: nextExpiry(state), queueHold: nextHoldEnd(state.queue) };
}
