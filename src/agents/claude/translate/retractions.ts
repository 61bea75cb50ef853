import type { SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../../core/agent-event.ts";
import type { TextBody } from "../../../protocol/item.ts";
import { fieldsOf } from "../../fields.ts";

/** The row is kept without its text, under the uuid of the message that it came from. */
export type WrittenRow = { uuid: string; row: TextBody };

/** Only the latest response is ever retracted, and the list is saved with every checkpoint. */
const ROWS_KEPT = 16;

/**
 * Hides the prose of a response that the agent takes back, after a refusal or a call that it could not parse. The rows of
 * calls stay, because those may have run.
 */
export class Retractions {
  written: WrittenRow[] = [];

  remember(uuid: string, events: AgentEvent[]): void {
    const last = events.at(-1);
    if (last?.type !== "item" || (last.item.kind !== "assistant" && last.item.kind !== "thinking")) return;
    this.written = [...this.written, { uuid, row: { ...last.item, text: "" } }].slice(-ROWS_KEPT);
  }

  follow(message: SDKMessage): AgentEvent[] {
    if (message.type === "result") this.written = [];
    const { supersedes, retracted_message_uuids: named = supersedes } = fieldsOf(message);
    if (!Array.isArray(named)) return [];
    const retracted = this.written.filter(({ uuid }) => named.includes(uuid));
    this.written = this.written.filter((each) => !retracted.includes(each));
    return retracted.map(({ row }) => ({ type: "item", item: row }));
  }
}
