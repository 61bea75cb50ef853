import type { AccountInfo, SDKRateLimitInfo } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../../core/agent-event.ts";
import type { RateLimit, Subscription } from "../../../protocol/chat.ts";
import { fieldsOf } from "../../fields.ts";

/** A process signs its requests in one of these ways, and each is renewed differently. */
export type SignIn = "key" | "login" | "loginToken" | "bearerToken" | "cloud";

const WINDOW_NAMES: Record<string, string> = {
  five_hour: "5-hour",
  seven_day: "Weekly",
  seven_day_opus: "Weekly Opus",
  seven_day_sonnet: "Weekly Sonnet",
};

/** Returns `undefined` if the process has found no credentials. */
export function signInOf(account: AccountInfo): SignIn | undefined {
  const { apiProvider = "firstParty", apiKeySource = "none", tokenSource = "none", email, subscriptionType } = account;
  if (apiProvider !== "firstParty") return "cloud";
  if (tokenSource === "ANTHROPIC_AUTH_TOKEN") return "bearerToken";
  if (apiKeySource !== "none") return apiKeySource === "/login managed key" ? "login" : "key";
  if (tokenSource.startsWith("CLAUDE_CODE_OAUTH_TOKEN")) return "loginToken";
  if (tokenSource === "apiKeyHelper") return "key";
  return tokenSource !== "none" || email || subscriptionType ? "login" : undefined;
}

export function limitEvents(info: SDKRateLimitInfo): AgentEvent[] {
  const subscription = subscriptionFrom(info);
  const limit: AgentEvent = { type: "rateLimit", rateLimit: rateLimitFrom(info) };
  return subscription ? [limit, { type: "subscription", subscription }] : [limit];
}

/** Only a subscription has windows. The SDK has no type for the field that lists them. */
function subscriptionFrom(info: SDKRateLimitInfo): Subscription | undefined {
  const windows = Object.entries(fieldsOf(fieldsOf(info).unifiedWindows)).flatMap(([id, window]) => {
    const { utilization: used, resetsAt } = fieldsOf(window);
    const name = WINDOW_NAMES[id] ?? id.replaceAll("_", " ");
    const reset = typeof resetsAt === "number" && { resetsAt: resetsAt * 1000 };
    return typeof used === "number" ? [{ name, used, ...reset }] : [];
  });
  return windows.length ? { windows, ...(info.isUsingOverage && { extraUsage: true }) } : undefined;
}

function rateLimitFrom({ status, resetsAt, isUsingOverage }: SDKRateLimitInfo): RateLimit | null {
  if (status === "allowed") return null;
  const isReached = status === "rejected" && !isUsingOverage;
  return { status: isReached ? "reached" : "warning", ...(resetsAt && { resetsAt: resetsAt * 1000 }) };
}
