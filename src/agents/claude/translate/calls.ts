import type { SDKTaskNotificationMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../../core/agent-event.ts";
import type { Todo } from "../../../protocol/chat.ts";
import type { ToolBody } from "../../../protocol/item.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../fields.ts";
import { imagesIn } from "../../images.ts";
import { deletedWakeUp, wakeUpResult, withOwnWakeUpNote } from "../wake-ups.ts";
import { type TodoList, todosAfter } from "./todos.ts";
import { describeCall, describeResult, outputText } from "./tools.ts";

/** `end` is that of a task which was over before its call had a result. */
type Call = { item: ToolBody; input: Fields; background?: true; denied?: true; end?: TaskEnd };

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
      const output = wakeUpResult(call.item.tool, outputText(block.content));
      if (output) return this.#finish(call, { status: "done", output });
      const id = deletedWakeUp(call.item.tool, call.input, outputText(block.content));
      if (id) return [{ type: "wakeUpCancelled", id }, ...this.#finish(call, { status: "done" })];
      const skipped = textOf(notes.find(({ id }) => id === call.item.id)?.non_execution_kind);
      return this.#fail(call, outputText(block.content), skipped);
    });
  }

  /** Returns the finished row of the call that had gone to the background. */
  taskEnded({ tool_use_id, status, summary }: TaskEnd): ToolBody | undefined {
    const call = this.#open.get(tool_use_id ?? "");
    if (call) call.end = { tool_use_id, status, summary };
    if (!call?.background) return undefined;
    this.#open.delete(call.item.id);
    const code = call.item.category === "command" && /exit code (\d+)\)?$/.exec(summary)?.[1];
    const said = code ? { exitCode: Number(code) } : summary && { output: summary };
    return { ...call.item, status: TASK_ENDS[status], ...said };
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
    if (result.status === "async_launched" || result.backgroundTaskId) return this.#toBackground(call);
    call.item = { ...item, text: withOwnWakeUpNote(item, input) };
    const isOwnList = item.parent && item.tool === "TodoWrite";
    return [
      ...this.#finish(call, { status: "done", ...describeResult(item, input, content, result) }),
      ...(isOwnList ? [] : this.#setTodos(todosAfter(this.#todos, item.tool, input, result))),
    ];
  }

  /** The call's result only says that the work has begun, so its row stays running. */
  #toBackground(call: Call): AgentEvent[] {
    call.background = true;
    const rows: ToolBody[] = [];
    if (call.item.category === "command") {
      call.item = { ...call.item, background: true };
      rows.push(call.item);
    }
    const ended = call.end && this.taskEnded(call.end);
    if (ended) rows.push(ended);
    return rows.map((item) => ({ type: "item", item }));
  }

  /** `skipped` is the agent's word for why the call never ran, if it did not. */
  #fail(call: Call, output: string, skipped: string): AgentEvent[] {
    if (call.denied) return this.#finish(call, { status: "denied" });
    // The agent words a stop as a refusal by the person.
    if (/user-rejected|interrupt|cancel|abort/.test(skipped) || output.includes("[Request interrupted by user")) {
      return this.#finish(call, { status: "interrupted" });
    }
    if (/permission|denied|blocked/.test(skipped)) return this.#finish(call, { status: "denied", output });
    const code = call.item.category === "command" && /^Exit code (\d+)/.exec(output)?.[1];
    return this.#finish(call, { status: "failed", output, ...(code && { exitCode: Number(code) }) });
  }

  #finish({ item }: Call, end: Pick<ToolBody, "status" | "exitCode" | "output" | "diffs">): AgentEvent[] {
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
