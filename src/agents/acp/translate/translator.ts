import { randomUUID } from "node:crypto";
import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import type { AgentEvent } from "../../../core/agent-event.ts";

import type { CommandOutput, TextBody } from "../../../protocol/item.ts";
import { imagesIn } from "../../images.ts";
import { type Call, newCall, textOfBlock, todosIn, toolItem, updatedCall } from "./calls.ts";

const LIVE_OUTPUT_CHARS = 8_192;

/** `spentUsd` is what the session has cost before, in case the agent does not say so as it opens. */
export type TranslatorOptions = { cwd: string; uniqueIds?: boolean; spentUsd?: number; newId?(): string };

/** Turns one session's updates into the chat's events. */
export class Translator {
  readonly #options: TranslatorOptions;
  readonly #emit: (event: AgentEvent) => void;
  /** These calls have not ended. The keys are the agent's own ids. */
  readonly #calls = new Map<string, Call>();
  readonly #awaited = new Map<string, () => void>();
  #text: { item: TextBody; messageId?: string | null } | undefined;
  /** No card has shown these plans yet. The keys are their ids. */
  readonly #plans = new Map<string, string>();
  #spentUsd: number;

  constructor(options: TranslatorOptions, emit: (event: AgentEvent) => void) {
    this.#options = options;
    this.#emit = emit;
    this.#spentUsd = options.spentUsd ?? 0;
  }

  take(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
      case "agent_thought_chunk": {
        const kind = update.sessionUpdate === "agent_message_chunk" ? "assistant" : "thinking";
        const { images } = imagesIn([update.content]);
        if (images) this.#addImages(images);
        else this.#addText(kind, textOfBlock(update.content), update.messageId);
        break;
      }
      case "tool_call":
      case "tool_call_update":
        // An update without a title is a late one for a call that has ended.
        if (this.#calls.has(update.toolCallId) || update.title) this.#updateCall(update);
        break;
      case "plan":
        this.#emit({ type: "todos", todos: todosIn(update.entries) ?? [] });
        break;
      case "plan_update": {
        const { plan } = update;
        if (plan.type === "items") this.#emit({ type: "todos", todos: todosIn(plan.entries) ?? [] });
        if (plan.type === "markdown") this.#plans.set(plan.planId, plan.content);
        break;
      }
      case "plan_removed":
        if (!this.#plans.delete(update.planId)) this.#emit({ type: "todos", todos: [] });
        break;
      case "session_info_update":
        if (update.title) this.#emit({ type: "title", title: update.title });
        break;
      case "usage_update": {
        const before = this.#spentUsd;
        this.takePast(update);
        const costUsd = Math.max(0, this.#spentUsd - before);
        this.#emit({ type: "usage", usage: { costUsd, contextTokens: update.used, contextLimit: update.size } });
        break;
      }
    }
  }

  /** Cost is reported for the whole session. */
  takePast(update: SessionUpdate): void {
    if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD") this.#spentUsd = update.cost.amount;
  }

  /** A request may hold only a part of its call. */
  asking(update: ToolCallUpdate): Call {
    const call = this.#updateCall(update);
    for (const [id, plan] of this.#plans) if (plan === call.input.plan) this.#plans.delete(id);
    return call;
  }

  /** A plan that gets no card, such as one that was cut short, is shown as a reply. */
  showPlans(): void {
    for (const [id, plan] of this.#plans) this.#addText("assistant", plan, id);
    this.#plans.clear();
    this.endText();
  }

  denied(callId: string): void {
    const call = this.#calls.get(callId);
    if (!call) return;
    this.#calls.set(callId, { ...call, status: "denied" });
    this.#show({ ...call, status: "denied" });
  }

  /** Resolves when that call has ended, or its turn has. */
  async finished(callId: string | undefined): Promise<void> {
    if (callId && this.#calls.has(callId)) await new Promise<void>((resolve) => this.#awaited.set(callId, resolve));
  }

  endText(): void {
    if (this.#text) this.#emit({ type: "item", item: this.#text.item });
    this.#text = undefined;
  }

  /** Returns the end of what a running call has printed, if the agent reports that as it comes. */
  outputOf(itemId: string): CommandOutput | undefined {
    const printed = [...this.#calls.values()].find(({ id }) => id === itemId)?.printed;
    return printed
      ? { text: printed.slice(-LIVE_OUTPUT_CHARS), truncated: printed.length > LIVE_OUTPUT_CHARS }
      : undefined;
  }

  get hasRunningCall(): boolean {
    return this.#calls.size > 0;
  }

  endTurn(): void {
    this.showPlans();
    for (const [callId, call] of this.#calls) {
      if (call.status === "running") this.#show({ ...call, status: "interrupted" });
      this.#calls.delete(callId);
    }
    for (const resolve of this.#awaited.values()) resolve();
    this.#awaited.clear();
  }

  #addText(kind: TextBody["kind"], text: string, messageId?: string | null): void {
    if (this.#text && (this.#text.item.kind !== kind || this.#text.messageId !== messageId)) this.endText();
    if (!this.#text) {
      if (!text.trim()) return;
      this.#text = { item: { id: this.#newId(), kind, text: "" }, messageId };
      this.#emit({ type: "item", item: { ...this.#text.item, streaming: true } });
    }
    this.#text.item.text += text;
    this.#emit({ type: "text", itemId: this.#text.item.id, text });
  }

  /** A picture in a reply gets a row of its own, like one from a tool. */
  #addImages(images: string[]): void {
    this.endText();
    this.#show({ ...newCall(this.#newId(), this.#options.cwd), title: "Image", status: "done", images });
  }

  #updateCall(update: ToolCallUpdate): Call {
    const { toolCallId } = update;
    const { cwd, uniqueIds } = this.#options;
    const before = this.#calls.get(toolCallId);
    if (!before) this.endText();
    const call = updatedCall(before ?? newCall(uniqueIds ? toolCallId : this.#newId(), cwd), update);
    const hasEnded = update.status === "completed" || update.status === "failed";
    // Output alone does not rewrite the row: each write stores all of it again.
    const isNews = !before || hasEnded || call.status !== before.status || hasVisibleChange(before, call);
    if (isNews) this.#show(call);
    this.#calls.set(toolCallId, call);
    if (!hasEnded) return call;
    this.#calls.delete(toolCallId);
    this.#awaited.get(toolCallId)?.();
    const todos = call.status === "done" && todosIn(call.input.todos);
    if (todos) this.#emit({ type: "todos", todos });
    return call;
  }

  /** A plan has its own card. */
  #show(call: Call): void {
    if (call.kind !== "switch_mode") this.#emit({ type: "item", item: toolItem(call) });
  }

  #newId(): string {
    return (this.#options.newId ?? randomUUID)();
  }
}

function hasVisibleChange(before: Call, after: Call): boolean {
  if (after.status !== "running" && after.printed !== before.printed) return true;
  const face = ({ title, kind, path, diffs }: Call) => JSON.stringify([title, kind, path, diffs]);
  return face(before) !== face(after);
}
