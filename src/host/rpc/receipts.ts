import type { Input } from "../../core/chat/decide.ts";
import type { Journal, Receipt } from "../../journal/journal.ts";
import type { LiveChat } from "../chats/live-chat.ts";

/** The receipt for a command that has a client's key, and its result if the journal has it already. */
export function receiptFor(
  journal: Journal,
  chat: LiveChat,
  command: Input["type"],
  clientKey: string | undefined,
  result = "",
): { receipt?: Receipt; earlier?: string } {
  if (clientKey === undefined) return {};
  const key = `${command} ${chat.state.id} ${clientKey}`;
  return { receipt: { key, result }, earlier: journal.receipt(key) };
}
