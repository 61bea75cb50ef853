import { randomUUID } from "node:crypto";
import type { NewPrompt } from "../../core/chat/state.ts";
import { requireMaySend } from "../../core/roles.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Attachments } from "../attachments/attachments.ts";
import type { Caller } from "../rpc/caller.ts";

type Message = { prompt?: string; attachments?: string[] };

export function requirePrompt(message: Message, caller: Caller, store: Attachments): NewPrompt {
  const text = message.prompt ?? "";
  requireMaySend(caller.actor, text);
  const attachments = store.describe(message.attachments ?? []);
  if (!text.trim() && !attachments.length) throw new Refusal("invalid", "The prompt is empty.");
  return { id: randomUUID(), text, by: caller.actor, ...(attachments.length > 0 && { attachments }) };
}

export function optionalPrompt(message: Message, caller: Caller, store: Attachments): NewPrompt | undefined {
  const isAbsent = message.prompt === undefined && !message.attachments?.length;
  return isAbsent ? undefined : requirePrompt(message, caller, store);
}
