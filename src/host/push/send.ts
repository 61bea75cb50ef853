import { createHash } from "node:crypto";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { TLSSocket } from "node:tls";
import { generateRequestDetails } from "web-push";
import type { PushMessage, PushTarget } from "../../protocol/device.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { proxyFor } from "../../system/proxy.ts";

/** `expired` means that the subscription will never work again, and `later` that another try may work. */
export type Delivery = { outcome: "sent" } | { outcome: "expired" | "later" | "refused"; reason: string };

const KEPT_SECONDS = 24 * 60 * 60;
const REASON_CHARS = 300;
const TIMEOUT_MS = 10_000;
/** VAPID wants a contact, and Apple turns down a local one. This one tells the service nothing. */
const DEFAULT_CONTACT = "reins@example.com";

/** Encrypts and signs a message. Throws if the target's keys are malformed. */
export function seal({ endpoint, keys, vapid }: PushTarget, message: PushMessage, contact = DEFAULT_CONTACT) {
  return generateRequestDetails({ endpoint, keys }, JSON.stringify(message), {
    vapidDetails: { subject: URL.canParse(contact) ? contact : `mailto:${contact}`, ...vapid },
    TTL: KEPT_SECONDS,
    urgency: ["request", "question", "test"].includes(message.kind) ? "high" : "normal",
    // A device that is offline then gets only the newest for each chat.
    topic: createHash("sha256").update(`${keys.auth} ${message.chat}`).digest("base64url").slice(0, 32),
  });
}

export async function send(target: PushTarget, message: PushMessage, contact?: string): Promise<Delivery> {
  const { headers, body } = seal(target, message, contact);
  const { endpoint } = target;
  try {
    const options = { method: "POST", headers, agent: proxyFor(endpoint), signal: AbortSignal.timeout(TIMEOUT_MS) };
    // This follows no redirect, which could lead anywhere.
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      (new URL(endpoint).protocol === "https:" ? https : http)
        .request(endpoint, options, resolve)
        .on("error", reject)
        .end(body);
    });
    const { statusCode: status = 0 } = response;
    const isFromProxy = options.agent && !(response.socket instanceof TLSSocket);
    const said = await startOf(response);
    // What a proxy says tells nothing about the subscription.
    if (isFromProxy) return { outcome: "later", reason: `The proxy in HTTPS_PROXY answered ${status}.` };
    if (status >= 200 && status < 300) return { outcome: "sent" };
    const reason = `The push service answered ${status}${said ? `: ${said}` : "."}`;
    if (status === 404 || status === 410) return { outcome: "expired", reason };
    return { outcome: status === 429 || status >= 500 ? "later" : "refused", reason };
  } catch (error) {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    return { outcome: "later", reason: `The host can't reach the push service: ${messageOf(cause)}` };
  }
}

/** Returns the start of a reply as one line. Services give their reason there, each in a form of its own. */
async function startOf(response: IncomingMessage): Promise<string> {
  let text = "";
  try {
    for await (const piece of response.setEncoding("utf8")) {
      text += piece;
      if (text.length >= REASON_CHARS) break;
    }
  } catch {
    // The status stands, even if the rest is cut off.
  }
  return text
    .slice(0, REASON_CHARS)
    .replace(/[\s\p{C}]+/gu, " ")
    .trim();
}
