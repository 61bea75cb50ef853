import type {
  SDKAPIRetryMessage,
  SDKAssistantMessage,
  SDKMessage,
  SDKResultMessage,
} from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../../core/agent-event.ts";
import type { NoticeBody } from "../../../protocol/item.ts";
import { fieldsOf } from "../../fields.ts";
import { limitEvents } from "./account.ts";
import { Calls, type CallsState } from "./calls.ts";
import { commandEvents } from "./commands.ts";
import { kindOfThinking, Prose, type ProseState } from "./prose.ts";
import { Retractions, type WrittenRow } from "./retractions.ts";
import { Tasks, type TasksState } from "./tasks.ts";
import type { TodoList } from "./todos.ts";
import { isAborted } from "./turns.ts";
import { warningFrom } from "./warnings.ts";

type SystemMessage = Extract<SDKMessage, { type: "system" }>;

type Retry = { id: string; attempts: number };

export type TranslatorState = TasksState & {
  calls: CallsState;
  speakers: [parent: string | null, ProseState][];
  written?: WrittenRow[];
  retry?: Retry;
  compactionId?: string;
  hasCompacted?: boolean;
  contextTokens?: number;
};

export const COMPACTED = "Compacted the conversation.";

/** Each report is a change of the chat's state, which waits for the disk. */
const CONTEXT_STEP = 2_000;

/** Turns Claude Code's messages into rows and chat state. The same messages always give the same events. */
export class Translator {
  readonly calls: Calls;
  readonly tasks = new Tasks();
  readonly #speakers = new Map<string | null, Prose>();
  readonly #retractions = new Retractions();
  #retry: Retry | undefined;
  #compactionId: string | undefined;
  /** The running turn has compacted, after which Claude Code repeats the replies to commands that it has kept. */
  #hasCompacted = false;
  #contextTokens: number | undefined;

  constructor(cwd: string, todos: TodoList = new Map()) {
    this.calls = new Calls(cwd, todos);
  }

  save(): TranslatorState {
    return {
      calls: this.calls.save(),
      speakers: [...this.#speakers].map(([parent, prose]) => [parent, prose.save()]),
      ...this.tasks.save(),
      written: this.#retractions.written,
      retry: this.#retry,
      compactionId: this.#compactionId,
      hasCompacted: this.#hasCompacted,
      contextTokens: this.#contextTokens,
    };
  }

  restore(state: TranslatorState): AgentEvent[] {
    this.calls.restore(state.calls);
    this.tasks.restore(state);
    this.#retractions.written = state.written ?? [];
    this.#retry = state.retry;
    this.#compactionId = state.compactionId;
    this.#hasCompacted = state.hasCompacted ?? false;
    this.#contextTokens = state.contextTokens;
    return state.speakers.flatMap(([parent, prose]) => this.#speaker(parent).restore(prose));
  }

  subagentName(agentId: string): string {
    return this.tasks.titleOf(agentId) ?? "Subagent";
  }

  translate(message: SDKMessage): AgentEvent[] {
    return [...this.#retractions.follow(message), ...this.#translate(message)];
  }

  #translate(message: SDKMessage): AgentEvent[] {
    switch (message.type) {
      case "stream_event":
        return [...this.#endRetry(), ...this.#speaker(message.parent_tool_use_id).stream(message)];
      case "assistant":
        return this.#assistant(message);
      case "user":
        if (!message.parent_tool_use_id) this.tasks.resultsSent();
        return this.calls.results(message);
      case "system":
        return this.#system(message);
      case "result":
        this.#hasCompacted = false;
        return [
          ...this.#endRetry(),
          ...this.#speaker(null).close(),
          ...this.calls.cutShort(),
          ...this.tasks.turnEnded(isAborted(message)),
          this.#usage(message),
        ];
      case "rate_limit_event":
        return limitEvents(message.rate_limit_info);
      case "conversation_reset":
        this.#contextTokens = 0;
        return [notice(message.uuid, "info", "Context cleared. The agent starts afresh."), ...this.calls.clearTodos()];
      default:
        return [];
    }
  }

  #assistant(whole: SDKAssistantMessage): AgentEvent[] {
    const { message, parent_tool_use_id: parent } = whole;
    // The turn's failure reports it.
    if (whole.error && !parent) return [];
    if (this.#hasCompacted && "local_command_source" in whole) return [];
    const context = parent || message.model === "<synthetic>" ? [] : this.#countContext(whole);
    const prose = this.#speaker(parent);
    // The transcript keeps a local command's output under this id.
    const id = "local_command_source" in whole ? whole.uuid : message.id;
    // A subagent's message does not name its display, which is the main agent's.
    const thinking = kindOfThinking(fieldsOf(whole).thinking_display ?? (parent && this.#speaker(null).display));
    const rows = message.content.flatMap((block) => {
      if (block.type === "text") return prose.whole(id, "assistant", block.text);
      if (block.type === "thinking") return prose.whole(id, thinking, block.thinking);
      return block.type === "tool_use" ? this.calls.begin(block.id, block.name, fieldsOf(block.input), parent) : [];
    });
    this.#retractions.remember(whole.uuid, rows);
    return [...rows, ...context, ...commandEvents(whole)];
  }

  /** A turn can last an hour, so its context is reported as it grows. */
  #countContext({ message: { usage } }: SDKAssistantMessage): AgentEvent[] {
    const before = this.#contextTokens;
    const cached = (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
    const tokens = usage.input_tokens + usage.output_tokens + cached;
    this.#contextTokens = tokens;
    const isNews = before === undefined || Math.floor(tokens / CONTEXT_STEP) !== Math.floor(before / CONTEXT_STEP);
    return isNews ? [{ type: "context", tokens }] : [];
  }

  #system(message: SystemMessage): AgentEvent[] {
    switch (message.subtype) {
      case "api_retry":
        this.#retry = { id: this.#retry?.id ?? message.uuid, attempts: message.attempt };
        return [notice(this.#retry.id, "retry", retryText(message))];
      case "status":
        if (message.compact_result === "failed") {
          return [this.#endCompaction(message.uuid, "The conversation was not compacted.", message.compact_error)];
        }
        if (message.status !== "compacting") return [];
        this.#compactionId ??= message.uuid;
        return [notice(this.#compactionId, "compaction", "Compacting the conversation…")];
      case "compact_boundary":
        this.#hasCompacted = true;
        this.#contextTokens = message.compact_metadata.post_tokens;
        return [this.#endCompaction(message.uuid, COMPACTED)];
      case "background_tasks_changed":
        return this.tasks.listed(message);
      case "task_started":
        return this.tasks.started(message);
      case "task_notification": {
        if (message.tool_use_id) this.#speakers.delete(message.tool_use_id);
        const item = this.calls.taskEnded(message);
        this.tasks.ended(message, item);
        return item ? [{ type: "item", item }] : [];
      }
      case "session_state_changed":
        return this.tasks.sessionChanged(message.state);
      case "local_command_output":
        return [notice(message.uuid, "info", message.content)];
      case "informational":
        return message.level === "info" ? [] : [notice(message.uuid, "info", message.content)];
      case "model_refusal_fallback": {
        const told = notice(message.uuid, "info", message.content);
        const lasts = message.scope !== "local";
        return lasts ? [told, { type: "settings", change: { model: message.fallback_model } }] : [told];
      }
      case "session_writes_lost":
        return [notice(message.uuid, "error", "The disk is full, so Claude Code could not save part of this chat.")];
      default:
        return warningFrom(message);
    }
  }

  #speaker(parent: string | null): Prose {
    const prose = this.#speakers.get(parent) ?? new Prose(parent);
    this.#speakers.set(parent, prose);
    return prose;
  }

  #endRetry(): AgentEvent[] {
    if (!this.#retry) return [];
    const { id, attempts } = this.#retry;
    this.#retry = undefined;
    return [
      notice(id, "retry", `The request to the API was retried ${attempts === 1 ? "once" : `${attempts} times`}.`),
    ];
  }

  #endCompaction(messageId: string, text: string, detail?: string): AgentEvent {
    const id = this.#compactionId ?? messageId;
    this.#compactionId = undefined;
    return notice(id, "compaction", text, detail);
  }

  #usage(result: SDKResultMessage): AgentEvent {
    // `total_cost_usd` can't be differenced: a resumed process starts from a total that it does not report.
    const spent = Object.values(fieldsOf(fieldsOf(result).model_usage_since_last_result));
    const costUsd = spent.reduce<number>((sum, model) => sum + (Number(fieldsOf(model).costUSD) || 0), 0);
    const contextTokens = this.#contextTokens;
    return {
      type: "usage",
      usage: { costUsd, ...(contextTokens !== undefined && { contextTokens }) },
    };
  }
}

function notice(id: string, topic: NoticeBody["topic"], text: string, detail?: string): AgentEvent {
  return { type: "item", item: { id, kind: "notice", topic, text, ...(detail && { detail }) } };
}

function retryText({ error_status: status, error, attempt, max_retries: most }: SDKAPIRetryMessage): string {
  const problem = status ? `The API answered ${status} (${error.replaceAll("_", " ")})` : "The API can't be reached";
  return `${problem}. Retry ${attempt} of ${most}…`;
}
