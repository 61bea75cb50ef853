import type { LiveChat } from "../chats/live-chat.ts";
import type { Services } from "../rpc/handler.ts";

type Needs = Pick<Services, "journal" | "histories">;

/** Loads the review code on first use, and waits for snapshots that are under way. */
export async function reviewOf(chat: LiveChat, needs: Needs) {
  return (await reviewAsListed(chat, needs)).settled();
}

/** A file that a list has named is recorded already, so reading it need not wait behind other work on the folder. */
export async function reviewAsListed(chat: LiveChat, { journal, histories }: Needs) {
  const { ChatReview } = await import("./chat-review.ts");
  return new ChatReview(chat, journal, histories);
}
