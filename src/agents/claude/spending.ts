import type { Query, SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../core/agent-event.ts";
import { fieldsOf, textOf } from "../fields.ts";

/** Reports what a turn costs as it goes, for chats that share a budget. A result says that only at the end. */
export class SpendingReporter {
  readonly #query: Query;
  readonly #emit: (event: AgentEvent) => void;
  /** Each result replaces this, so that a late answer does not count what the result has counted. */
  #turn: { totalUsd?: number } = {};

  constructor(query: Query, emit: (event: AgentEvent) => void) {
    this.#query = query;
    this.#emit = emit;
  }

  /** Notes the total that a prompt starts from. Once the prompt is sent, a model call may end ahead of the answer. */
  beforePrompt(): Promise<void> {
    return this.#measure().catch(() => {});
  }

  follow(message: SDKMessage): void {
    const begins = message.type === "system" && message.subtype === "init";
    if (message.type === "result") this.#turn = {};
    // The process may have ended, and the result has the cost in any case.
    else if (begins || message.type === "assistant" || message.type === "user") this.#measure().catch(() => {});
  }

  async #measure(): Promise<void> {
    const turn = this.#turn;
    // The SDK has no method for this request.
    const query = this.#query as Query & { request(request: object): Promise<unknown> };
    const { text } = fieldsOf(fieldsOf(await query.request({ subtype: "get_session_cost" })).response);
    const totalUsd = Number(/cost: +\$([\d.]+)/.exec(textOf(text))?.[1]);
    if (turn !== this.#turn || Number.isNaN(totalUsd)) return;
    const usd = totalUsd - (turn.totalUsd ?? totalUsd);
    turn.totalUsd = totalUsd;
    if (usd > 0) this.#emit({ type: "spending", usd });
  }
}
