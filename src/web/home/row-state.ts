import { toneOf } from "../../core/gist.ts";
import type { Chat } from "../../protocol/chat.ts";

/** A row tells more than a status: `request` is the status `waiting`, and `held` waits for something other than a person. */
export type RowState =
  "request" | "failed" | "question" | "stuck" | "running" | "held" | "terminal" | "unread" | "idle";

export function stateOf(chat: Chat): RowState {
  if (chat.status === "waiting") return "request";
  if (chat.resumesAt || chat.slotTicket) return "held";
  if (chat.status !== "idle") return chat.status;
  const tone = toneOf(chat.summary);
  if (tone !== "report") return tone;
  if (chat.later?.length && !chat.unread) return "held";
  return chat.terminal ? "terminal" : chat.unread ? "unread" : "idle";
}
