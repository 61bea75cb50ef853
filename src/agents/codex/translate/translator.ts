import { randomUUID } from "node:crypto";
import type { AgentEvent } from "../../../core/agent-event.ts";
import type { Task, UsageWindow } from "../../../protocol/chat.ts";
import type { CommandOutput, TextBody, ToolBody } from "../../../protocol/item.ts";
import { oneLine } from "../../fields.ts";
import type { Notification, RateLimits, ThreadItem } from "../protocol.ts";
import { type RolloutPlace, unreportedCommands } from "../unreported-commands.ts";
import { rowOf } from "./items.ts";
import { limitEvent, windowsOf } from "./limits.ts";

const OUTPUT_CHARS = 8_000;
const TODO_STATUSES = { pending: "pending", inProgress: "active", completed: "done" } as const;

/** `ending` is the status that the call gets whatever Codex reports, unless it succeeds. */
type OpenCall = { row: ToolBody; thread: string; printed?: CommandOutput; ending?: "denied" | "interrupted" };

export type TranslatorState = {
  texts: Record<string, { row: TextBody; thread: string }>;
  calls: Record<string, OpenCall>;
  /** These are by thread. `item` is the call that started one. */
  subagents: Record<string, { item: string; title: string }>;
  /** Each thread that is at work has its turn's id here. */
  working: Record<string, string>;
  windows: Record<string, UsageWindow[]>;
  usage?: { tokens: number; limit: number };
  /** The thread has tried to start these. */
  mcpServers?: string[];
  rollout?: RolloutPlace;
};

/** Turns what a thread and its subagents report into the timeline's rows and the chat's figures. */
export class Translator {
  readonly state: TranslatorState;
  readonly #threadId: string;
  readonly #cwd: string;
  readonly #emit: (event: AgentEvent) => void;
  #reportedTasks = "";

  constructor(threadId: string, cwd: string, emit: (event: AgentEvent) => void, saved?: TranslatorState) {
    this.#threadId = threadId;
    this.#cwd = cwd;
    this.#emit = emit;
    this.state = saved ?? { texts: {}, calls: {}, subagents: {}, working: {}, windows: {} };
    // Streamed text is not journaled, so a new host has none of it.
    for (const { row } of Object.values(this.state.texts)) emit({ type: "item", item: { ...row } });
  }

  get running(): ToolBody[] {
    return Object.values(this.state.calls).flatMap(({ row }) => (row.status === "running" ? row : []));
  }

  take(notification: Notification): void {
    const { method, params } = notification;
    const isMain = "threadId" in params && params.threadId === this.#threadId;
    if (isMain && this.state.rollout) {
      const rows = unreportedCommands(this.state.rollout, this.#cwd, notification);
      for (const item of rows) this.#emit({ type: "item", item });
    }
    switch (method) {
      case "item/started":
      case "item/completed":
        this.#takeItem(params.threadId, params.item, method === "item/started");
        break;
      case "item/agentMessage/delta":
        this.#stream(params.threadId, params.itemId, "assistant", params.delta);
        break;
      case "item/reasoning/summaryTextDelta":
      case "item/reasoning/textDelta":
        this.#stream(params.threadId, params.itemId, "thinking", params.delta);
        break;
      case "item/commandExecution/outputDelta": {
        const call = this.state.calls[params.itemId];
        const text = (call?.printed?.text ?? "") + params.delta;
        const truncated = text.length > OUTPUT_CHARS || call?.printed?.truncated === true;
        if (call) call.printed = { text: text.slice(-OUTPUT_CHARS), truncated };
        break;
      }
      case "turn/started":
        this.state.working[params.threadId] = params.turn.id;
        this.#reportTasks();
        break;
      case "turn/completed":
        this.#endTurn(params.threadId, params.turn.status === "interrupted");
        break;
      case "turn/plan/updated": {
        const todos = params.plan.map(({ step, status }) => ({ text: step, status: TODO_STATUSES[status] }));
        if (isMain) this.#emit({ type: "todos", todos });
        break;
      }
      case "thread/tokenUsage/updated": {
        const { last, modelContextWindow } = params.tokenUsage;
        if (isMain) this.#emit({ type: "context", tokens: last.totalTokens });
        if (!isMain || !modelContextWindow) break;
        this.state.usage = { tokens: last.totalTokens, limit: modelContextWindow };
        this.#emit({ type: "contextLimit", tokens: modelContextWindow });
        break;
      }
      case "mcpServer/startupStatus/updated":
        if (isMain) this.state.mcpServers = [...new Set([...(this.state.mcpServers ?? []), params.name])];
        break;
      case "thread/name/updated":
        if (isMain && params.threadName) this.#emit({ type: "title", title: params.threadName });
        break;
      case "account/rateLimits/updated":
        this.takeLimits(params.rateLimits);
        break;
      case "guardianWarning":
        this.#emit({ type: "item", item: { id: randomUUID(), kind: "notice", topic: "info", text: params.message } });
        break;
      case "error": {
        const { message, additionalDetails: detail } = params.error;
        const notice = {
          id: `retry-${params.turnId}`,
          kind: "notice",
          topic: "retry",
          text: oneLine(message),
        } as const;
        if (isMain && params.willRetry) this.#emit({ type: "item", item: { ...notice, ...(detail && { detail }) } });
        break;
      }
    }
  }

  takeLimits(limits: RateLimits): void {
    const windows = windowsOf(limits);
    if (!windows.length) return;
    this.state.windows[limits.limitId ?? "codex"] = windows;
    this.#emit({ type: "subscription", subscription: { windows: Object.values(this.state.windows).flat() } });
    this.reportLimit(false);
  }

  reportLimit(isReached: boolean): void {
    this.#emit(limitEvent(Object.values(this.state.windows).flat(), isReached));
  }

  /** Says why the call is about to end without success. */
  markEnding(id: string, ending: OpenCall["ending"]): void {
    const call = this.state.calls[id];
    if (call) call.ending ??= ending;
  }

  update(id: string, change: Partial<ToolBody>): void {
    const call = this.state.calls[id];
    if (!call) return;
    call.row = { ...call.row, ...change };
    this.#emit({ type: "item", item: call.row });
  }

  /** The row ends now. It is kept open, since Codex may still tell what the call printed. */
  cut(id: string): void {
    this.markEnding(id, "interrupted");
    this.update(id, { status: this.state.calls[id]?.ending, output: this.state.calls[id]?.printed?.text });
    this.#reportTasks();
  }

  #takeItem(thread: string, item: ThreadItem, isRunning: boolean): void {
    const { texts, calls, subagents } = this.state;
    // A plan is shown as a request.
    if (item.type === "plan" && thread === this.#threadId) return;
    const row = rowOf(item, this.#cwd, isRunning);
    const parent = this.#parentOf(thread);
    if (row?.kind !== "tool") {
      if (isRunning) return;
      const whole = row ?? (texts[item.id] && { ...texts[item.id]?.row, streaming: undefined });
      delete texts[item.id];
      if (whole && parent) this.#emit({ type: "item", item: { ...(whole as TextBody), ...parent } });
      return;
    }
    if (row.category === "subagent") {
      const started =
        "receiverThreadIds" in item ? item.receiverThreadIds : "agentThreadId" in item ? [item.agentThreadId] : [];
      for (const id of started) subagents[id] = { item: row.id, title: row.text };
    }
    const { row: before, ending } = calls[row.id] ?? {};
    const status = ending && row.status !== "done" && !isRunning ? ending : row.status;
    const { background, waived } = before ?? {};
    const merged = { ...row, ...parent, status, ...(background && { background }), ...(waived && { waived }) };
    if (status === "interrupted") delete merged.exitCode;
    if (status === "running") calls[row.id] = { ...calls[row.id], row: merged, thread };
    else delete calls[row.id];
    this.#emit({ type: "item", item: merged });
    this.#reportTasks();
  }

  #stream(thread: string, id: string, kind: TextBody["kind"], text: string): void {
    const open = this.state.texts[id]?.row;
    const parent = this.#parentOf(thread);
    if (open) {
      open.text += text;
      this.#emit({ type: "text", itemId: id, text });
    } else if (parent && text) {
      const row = { id, kind, text, streaming: true, ...parent };
      this.state.texts[id] = { row, thread };
      this.#emit({ type: "item", item: { ...row } });
    }
  }

  /** Returns `undefined` for a thread that no call is known to have started. Only its calls are shown. */
  #parentOf(thread: string): { parent?: string } | undefined {
    if (thread === this.#threadId) return {};
    // A subagent may speak before the call that started it has named it.
    const parent =
      this.state.subagents[thread]?.item ?? this.running.findLast((row) => row.category === "subagent")?.id;
    return parent ? { parent } : undefined;
  }

  /** A command outlives its turn, unless that was cut short. */
  #endTurn(thread: string, wasCut: boolean): void {
    const { texts, calls, working } = this.state;
    delete working[thread];
    for (const { row } of Object.values(texts).filter((text) => text.thread === thread)) {
      delete texts[row.id];
      this.#emit({ type: "item", item: { ...row, streaming: undefined } });
    }
    for (const { row } of Object.values(calls).filter((call) => call.thread === thread && !call.row.background)) {
      if (row.status !== "running") delete calls[row.id];
      else if (row.category === "command" && !wasCut) this.update(row.id, { background: true });
      else this.cut(row.id);
    }
    this.#reportTasks();
  }

  #reportTasks(): void {
    const { subagents, working } = this.state;
    const tasks: Task[] = [
      ...this.running.flatMap(({ id, text, background }): Task[] =>
        background ? [{ id, title: text, kind: "command", itemId: id }] : [],
      ),
      ...Object.entries(subagents).flatMap(([id, { item, title }]): Task[] =>
        working[id] ? [{ id, title, kind: "subagent", itemId: item }] : [],
      ),
    ];
    const key = JSON.stringify(tasks);
    if (key !== this.#reportedTasks) this.#emit({ type: "tasks", tasks });
    this.#reportedTasks = key;
  }
}
