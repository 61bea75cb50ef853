import type { LiveChat } from "../chats/live-chat.ts";
import type { Services } from "../rpc/handler.ts";

/** Loads the review code on first use, and waits for snapshots that are under way. */
export async function reviewOf(chat: LiveChat, { journal, histories }: Pick<Services, "journal" | "histories">) {
  const { ChatReview } = await import("./chat-review.ts");
  return new ChatReview(chat, journal, histories).settled();
}
