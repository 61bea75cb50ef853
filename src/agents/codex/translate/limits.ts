import type { AgentEvent } from "../../../core/agent-event.ts";
import type { RateLimit, UsageWindow } from "../../../protocol/chat.ts";
import type { RateLimits } from "../protocol.ts";

const WARNING_SHARE = 0.9;
const DAY_MINUTES = 24 * 60;

export function windowsOf({ limitId, primary, secondary }: RateLimits): UsageWindow[] {
  return [primary, secondary].flatMap((window) => {
    if (!window) return [];
    const { usedPercent, windowDurationMins, resetsAt } = window;
    const name = `${lengthName(windowDurationMins)}${limitId && limitId !== "codex" ? ` ${limitId}` : ""}`;
    return { name, used: usedPercent / 100, ...(resetsAt && { resetsAt: resetsAt * 1000 }) };
  });
}

/** A full window may be paid past with credits, so a limit `isReached` only once a turn has failed on it. */
export function limitEvent(windows: UsageWindow[], isReached: boolean): AgentEvent {
  const close = windows.filter(({ used }) => used >= (isReached ? 1 : WARNING_SHARE));
  const resetsAt = Math.max(0, ...close.map((window) => window.resetsAt ?? 0));
  const rateLimit: RateLimit = { status: isReached ? "reached" : "warning", ...(resetsAt && { resetsAt }) };
  return { type: "rateLimit", rateLimit: close.length ? rateLimit : null };
}

function lengthName(minutes: number | null): string {
  if (!minutes) return "Usage";
  const days = Math.round(minutes / DAY_MINUTES);
  if (minutes >= DAY_MINUTES) return days === 7 ? "Weekly" : `${days}-day`;
  return minutes < 60 ? `${minutes}-minute` : `${Math.round(minutes / 60)}-hour`;
}
