import type { RateLimit } from "../../protocol/chat.ts";
import { resetTime } from "../../protocol/subscription.ts";

/** Returns nothing once the limit has reset. */
export function rateLimitText({ status, resetsAt }: RateLimit, now: number, locale?: string): string | undefined {
  const state = status === "reached" ? "The usage limit is reached." : "The usage limit is near.";
  if (!resetsAt) return state;
  return resetsAt > now ? `${state} It resets ${resetTime(resetsAt, now, locale)}.` : undefined;
}
