import { randomUUID } from "node:crypto";
import type { NewPrompt } from "../../core/chat/state.ts";
import { requireMaySend } from "../../core/roles.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Attachments } from "../attachments/attachments.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { receiptFor } from "../rpc/receipts.ts";

type Message = { prompt?: string; attachments?: string[] };

export function requirePrompt(message: Message, caller: Caller, store: Attachments): NewPrompt {
  const text = message.prompt ?? "";
  requireMaySend(caller.actor, text);
  const attachments = store.describe(message.attachments ?? []);
  if (!text.trim() && !attachments.length) throw new Refusal("invalid", "The prompt is empty.");
  return { id: randomUUID(), text, by: caller.actor, ...(attachments.length > 0 && { attachments }) };
}

/** Sends a prompt that Reins has written for the caller, once for each key. Returns its id. */
export function sendWrittenPrompt(
  { journal, attachments }: Pick<Services, "journal" | "attachments">,
  { chat, text, key }: { chat: LiveChat; text: string; key: string | undefined },
  caller: Caller,
): string {
  const prompt = requirePrompt({ prompt: text }, caller, attachments);
  const { receipt, earlier } = receiptFor(journal, chat, "send", key, prompt.id);
  if (earlier === undefined) void chat.dispatch({ type: "send", prompt, steer: false }, receipt);
  return earlier ?? prompt.id;
}

export function optionalPrompt(message: Message, caller: Caller, store: Attachments): NewPrompt | undefined {
  const isAbsent = message.prompt === undefined && !message.attachments?.length;
  return isAbsent ? undefined : requirePrompt(message, caller, store);
}
