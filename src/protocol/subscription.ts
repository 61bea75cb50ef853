import type { Subscription, UsageWindow } from "./chat.ts";

/** An idle agent never reports that a window has reset, so what it said of one holds only until then. */
export function currentWindows({ windows }: Subscription, now: number): UsageWindow[] {
  return windows.filter(({ resetsAt }) => !resetsAt || resetsAt > now);
}

export function percentUsed({ used }: UsageWindow): number {
  return Math.min(100, Math.round(used * 100));
}

export function usageSentences(subscription: Subscription, now: number): string[] {
  const windows = currentWindows(subscription, now).map((window) => {
    const reset = window.resetsAt ? `, resets ${resetTime(window.resetsAt, now)}` : "";
    return `${window.name} limit: ${percentUsed(window)}% used${reset}.`;
  });
  return subscription.extraUsage && windows.length ? [...windows, "Extra usage is being billed."] : windows;
}

/** Returns "at TIME", or "on DAY at TIME" for another day. */
export function resetTime(resetsAt: number, now: number, locale?: string): string {
  const reset = new Date(resetsAt);
  const time = reset.toLocaleTimeString(locale, { hour: "numeric", minute: "2-digit" });
  if (reset.toDateString() === new Date(now).toDateString()) return `at ${time}`;
  // A weekday alone is ambiguous for a weekly limit.
  return `on ${reset.toLocaleDateString(locale, { weekday: "long", day: "numeric", month: "short" })} at ${time}`;
}
