import type { SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import type { DatedItem, UserBody } from "../../../protocol/item.ts";
import type { SessionRef } from "../../agent.ts";
import { ADDED_TO_PROMPT, NOTE } from "../../prompt-content.ts";
import type { Quirks } from "../profile.ts";
import { Translator } from "./translator.ts";

/** Builds the timeline of a session that an agent has replayed. The same replay gives the same ids. */
export function replayedItems(updates: SessionUpdate[], session: SessionRef & Quirks, at: number): DatedItem[] {
  const items = new Map<string, DatedItem>();
  let count = 0;
  const newId = () => `${session.id}-${count++}`;
  const translator = new Translator({ ...session, newId }, (event) => {
    if (event.type === "item") items.set(event.item.id, { ...event.item, at });
  });
  let message: { id?: string | null; prompt?: UserBody & { at: number } } | undefined;

  for (const update of updates) {
    if (update.sessionUpdate !== "user_message_chunk") {
      translator.take(update);
      if (update.sessionUpdate === "plan_update") translator.showPlans();
      continue;
    }
    const text = update.content.type === "text" ? update.content.text : "";
    if (!text || session.notAPrompt?.test(text)) continue;
    if (!update.messageId || update.messageId !== message?.id) {
      translator.endTurn();
      // A note from Reins belongs to the turn before it.
      const prompt = NOTE.test(text) ? undefined : { id: newId(), kind: "user" as const, text: "", at };
      message = { id: update.messageId, prompt };
      if (prompt) items.set(prompt.id, prompt);
    }
    if (message.prompt) message.prompt.text += text.replace(ADDED_TO_PROMPT, "");
  }
  translator.endTurn();
  return [...items.values()];
}
