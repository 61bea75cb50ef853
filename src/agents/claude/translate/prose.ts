import type { SDKPartialAssistantMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../../core/agent-event.ts";
import type { TextBody } from "../../../protocol/item.ts";
import { fieldsOf } from "../../fields.ts";

export type ProseState = { messageId: string; rows: number; streaming?: TextBody; lead: string; display?: unknown };

/** When the agent has asked the model for `updates`, a thinking block is a progress note for the person. */
export function kindOfThinking(display: unknown): TextBody["kind"] {
  return display === "updates" ? "assistant" : "thinking";
}

/**
 * Tracks the text and thinking of one speaker: the main agent, or a subagent.
 *
 * A row's id is its message's id and the number of rows before it in that message. Nothing else is common to the
 * stream, the whole message and the transcript.
 */
export class Prose {
  readonly #parent: string | null;
  #messageId = "";
  #rows = 0;
  #streaming: TextBody | undefined;
  /**
   * This holds the space at the start of a block. The agent drops a block that holds nothing else, so it must not open
   * a row.
   */
  #lead = "";
  /** The agent asked for this display of the thinking in the message that streams. */
  #display: unknown;

  constructor(parent: string | null) {
    this.#parent = parent;
  }

  get display(): unknown {
    return this.#display;
  }

  save(): ProseState {
    const display = this.#display;
    return { messageId: this.#messageId, rows: this.#rows, streaming: this.#streaming, lead: this.#lead, display };
  }

  /** Gives the text that had streamed, which only the last host's memory held. */
  restore({ messageId, rows, streaming, lead, display }: ProseState): AgentEvent[] {
    this.#display = display;
    this.#messageId = messageId;
    this.#rows = rows;
    this.#streaming = streaming;
    this.#lead = lead;
    return streaming ? [{ type: "item", item: { ...streaming, streaming: true } }] : [];
  }

  stream(message: SDKPartialAssistantMessage): AgentEvent[] {
    const { event } = message;
    if (event.type === "message_start") {
      this.#display = fieldsOf(message).thinking_display;
      return this.#enter(event.message.id);
    }
    if (fieldsOf(message).abandoned_blocks) return this.#discard();
    if (event.type === "content_block_start") this.#lead = "";
    if (event.type !== "content_block_delta") return [];
    if (event.delta.type === "text_delta") return this.#grow("assistant", event.delta.text);
    return event.delta.type === "thinking_delta" ? this.#grow(kindOfThinking(this.#display), event.delta.thinking) : [];
  }

  whole(messageId: string, kind: TextBody["kind"], text: string): AgentEvent[] {
    if (!text.trim()) return [];
    const events = this.#enter(messageId);
    const row = this.#streaming?.kind === kind ? this.#streaming : this.#nextRow(kind);
    if (row === this.#streaming) this.#streaming = undefined;
    return [...events, { type: "item", item: { ...row, text } }];
  }

  /** Ends a row whose whole text will never come, as after a stop. */
  close(): AgentEvent[] {
    const item = this.#streaming;
    this.#streaming = undefined;
    return item ? [{ type: "item", item }] : [];
  }

  /** Empties the row of a broken stream, which hides it. The model does not know that it wrote this text. */
  #discard(): AgentEvent[] {
    if (this.#streaming) this.#streaming.text = "";
    return this.close();
  }

  #enter(messageId: string): AgentEvent[] {
    if (messageId === this.#messageId) return [];
    this.#messageId = messageId;
    this.#rows = 0;
    return this.close();
  }

  #grow(kind: TextBody["kind"], piece: string): AgentEvent[] {
    if (this.#streaming?.kind === kind) {
      this.#streaming.text += piece;
      return piece ? [{ type: "text", itemId: this.#streaming.id, text: piece }] : [];
    }
    this.#lead += piece;
    if (!piece.trim() || !this.#messageId) return [];
    const closed = this.close();
    const row = this.#nextRow(kind);
    const text = this.#lead;
    this.#lead = "";
    this.#streaming = { ...row, text };
    return [...closed, { type: "item", item: { ...row, streaming: true } }, { type: "text", itemId: row.id, text }];
  }

  #nextRow(kind: TextBody["kind"]): TextBody {
    return { id: `${this.#messageId}-${this.#rows++}`, kind, text: "", ...(this.#parent && { parent: this.#parent }) };
  }
}
