import { createHash } from "node:crypto";
import { generateRequestDetails } from "web-push";
import type { PushMessage, PushTarget } from "../../protocol/device.ts";
import { messageOf } from "../../protocol/refusal.ts";

/** `expired` means that the subscription will never work again, and `later` that another try may work. */
export type Delivery = { outcome: "sent" } | { outcome: "expired" | "later" | "refused"; reason: string };

const KEPT_SECONDS = 24 * 60 * 60;
const TIMEOUT_MS = 10_000;
/** VAPID wants a contact, and Apple turns down a local one. This one tells the service nothing. */
const CONTACT = "mailto:reins@example.com";

/** Encrypts and signs a message. Throws if the target's keys are malformed. */
export function seal({ endpoint, keys, vapid }: PushTarget, message: PushMessage) {
  return generateRequestDetails({ endpoint, keys }, JSON.stringify(message), {
    vapidDetails: { subject: CONTACT, ...vapid },
    TTL: KEPT_SECONDS,
    urgency: ["request", "question", "test"].includes(message.kind) ? "high" : "normal",
    // A device that is offline then gets only the newest for each chat.
    topic: createHash("sha256").update(`${keys.auth} ${message.chat}`).digest("base64url").slice(0, 32),
  });
}

export async function send(target: PushTarget, message: PushMessage): Promise<Delivery> {
  const { headers, body } = seal(target, message);
  try {
    const response = await fetch(target.endpoint, {
      method: "POST",
      headers,
      body: body && new Uint8Array(body),
      // A redirect could lead anywhere.
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    const { ok, status } = response;
    if (ok) return { outcome: "sent" };
    const reason = `The push service answered ${status}.`;
    if (status === 404 || status === 410) return { outcome: "expired", reason };
    return { outcome: status === 429 || status >= 500 ? "later" : "refused", reason };
  } catch (error) {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    return { outcome: "later", reason: `The host can't reach the push service: ${messageOf(cause)}` };
  }
}
