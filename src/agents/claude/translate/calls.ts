import type { SDKTaskNotificationMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../../core/agent-event.ts";
import type { Todo } from "../../../protocol/chat.ts";
import type { ToolBody } from "../../../protocol/item.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../fields.ts";
import { imagesIn } from "../../images.ts";
import { type TodoList, todosAfter } from "./todos.ts";
import { describeCall, describeResult, outputText } from "./tools.ts";

type Call = { item: ToolBody; input: Fields; background?: true; denied?: true };

export type CallsState = { open: Call[]; todos: [string, Todo][] };

type Results = { message: { content: unknown }; tool_use_result?: unknown; tool_result_meta?: unknown };
type TaskEnd = Pick<SDKTaskNotificationMessage, "tool_use_id" | "status" | "summary">;

const TASK_ENDS = { completed: "done", failed: "failed", stopped: "interrupted" } as const;

/** Tracks the tool calls that have begun and not finished, and the to-do list that finished ones have made. */
export class Calls {
  readonly #cwd: string;
  readonly #open = new Map<string, Call>();
  #todos: TodoList;

  constructor(cwd: string, todos: TodoList) {
    this.#cwd = cwd;
    this.#todos = todos;
  }

  save(): CallsState {
    return { open: [...this.#open.values()], todos: [...this.#todos] };
  }

  restore({ open, todos }: CallsState): void {
    for (const call of open) this.#open.set(call.item.id, call);
    this.#todos = new Map(todos);
  }

  begin(id: string, tool: string, input: Fields, parent: string | null): AgentEvent[] {
    const view = describeCall(tool, input, this.#cwd);
    const item: ToolBody = { id, kind: "tool", status: "running", ...view, ...(parent && { parent }) };
    this.#open.set(id, { item, input });
    return [{ type: "item", item }];
  }

  markDenied(id: string): void {
    const call = this.#open.get(id);
    if (call) call.denied = true;
  }

  markWaived(id: string, waived: string): void {
    const call = this.#open.get(id);
    if (call) call.item = { ...call.item, waived };
  }

  results(message: Results): AgentEvent[] {
    const result = fieldsOf(message.tool_use_result);
    const notes = listOf(message.tool_result_meta);
    return listOf(message.message.content).flatMap((block) => {
      const call = this.#open.get(textOf(block.tool_use_id));
      if (!call) return [];
      call.item = { ...call.item, ...imagesIn(block.content) };
      if (!block.is_error) return this.#succeed(call, block.content, result);
      const skipped = textOf(notes.find(({ id }) => id === call.item.id)?.non_execution_kind);
      return this.#fail(call, outputText(block.content), skipped);
    });
  }

  taskEnded({ tool_use_id: id, status, summary }: TaskEnd): AgentEvent[] {
    const call = this.#open.get(id ?? "");
    if (!call?.background) return [];
    return this.#finish(call, { status: TASK_ENDS[status], ...(summary && { output: summary }) });
  }

  /** At the end of a turn, only background work is still running. */
  cutShort(): AgentEvent[] {
    const left = [...this.#open.values()].filter((call) => !this.#inBackground(call));
    return left.flatMap((call) => this.#finish(call, { status: call.denied ? "denied" : "interrupted" }));
  }

  clearTodos(): AgentEvent[] {
    return this.#setTodos(new Map());
  }

  #succeed(call: Call, content: unknown, result: Fields): AgentEvent[] {
    const { item, input } = call;
    // A background subagent's row stays running, as its own rows go on arriving beneath it.
    if (result.status === "async_launched") {
      call.background = true;
      return [];
    }
    const isOwnList = item.parent && item.tool === "TodoWrite";
    return [
      ...this.#finish(call, { status: "done", ...describeResult(item, input, content, result) }),
      ...(isOwnList ? [] : this.#setTodos(todosAfter(this.#todos, item.tool, input, result))),
    ];
  }

  /** `skipped` is the agent's word for why the call never ran, if it did not. */
  #fail(call: Call, output: string, skipped: string): AgentEvent[] {
    if (call.denied) return this.#finish(call, { status: "denied" });
    // The agent words a stop as a refusal by the person.
    if (/user-rejected|interrupt|cancel|abort/.test(skipped) || output.includes("[Request interrupted by user")) {
      return this.#finish(call, { status: "interrupted" });
    }
    return this.#finish(call, { status: /permission|denied|blocked/.test(skipped) ? "denied" : "failed", output });
  }

  #finish({ item }: Call, end: Pick<ToolBody, "status" | "output" | "diffs">): AgentEvent[] {
    this.#open.delete(item.id);
    return [{ type: "item", item: { ...item, ...end } }];
  }

  #inBackground(call: Call | undefined): boolean {
    return !!call && (call.background ?? this.#inBackground(this.#open.get(call.item.parent ?? "")));
  }

  #setTodos(todos: TodoList): AgentEvent[] {
    if (todos === this.#todos) return [];
    this.#todos = todos;
    return [{ type: "todos", todos: [...todos.values()] }];
  }
}
