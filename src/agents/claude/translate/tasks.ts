import type {
  SDKBackgroundTasksChangedMessage,
  SDKTaskNotificationMessage,
  SDKTaskStartedMessage,
} from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../../core/agent-event.ts";
import type { Task } from "../../../protocol/chat.ts";
import type { NoticeBody, ToolBody } from "../../../protocol/item.ts";
import { oneLine } from "../../fields.ts";

/** `isNew` marks work that the running turn started, and `isCancelled` work that the chat's Stop is ending. */
type Origin = { itemId?: string; title: string; isNew?: boolean; isCancelled?: boolean; hasEnded?: boolean };

/** The model has yet to be told that this work ended. */
type Report = { row?: ToolBody; isSubagent: boolean; isCancelled?: boolean };

/** A process of the first release has no `reports`, and never says that it is busy. */
export type TasksState = { origins: [task: string, Origin][]; tasks: Task[]; reports?: Report[]; isBusy?: boolean };

const KINDS: Record<string, Task["kind"]> = {
  local_bash: "command",
  local_agent: "subagent",
  local_workflow: "subagent",
};

/** Tracks the agent's tasks: its subagents, and its commands that run in the background or for long. */
export class Tasks {
  /** A subagent's task id is also its agent id. */
  #origins = new Map<string, Origin>();
  #inBackground: Task[] = [];
  #reports: Report[] = [];
  #isBusy = false;
  #toldReportDue = false;

  save(): TasksState {
    return { origins: [...this.#origins], tasks: this.#inBackground, reports: this.#reports, isBusy: this.#isBusy };
  }

  restore({ origins, tasks, reports = [], isBusy = false }: TasksState): void {
    this.#origins = new Map(origins);
    this.#inBackground = tasks;
    this.#reports = reports;
    this.#isBusy = isBusy;
    // The last host may have told the chat so, and one event too many is harmless.
    this.#toldReportDue = isBusy;
  }

  titleOf(taskId: string): string | undefined {
    return this.#origins.get(taskId)?.title;
  }

  startedBy(itemId: string): string | undefined {
    return [...this.#origins].find(([, origin]) => origin.itemId === itemId)?.[0];
  }

  get backgroundSubagents(): string[] {
    return this.#inBackground.filter(({ kind }) => kind === "subagent").map(({ id }) => id);
  }

  isFromEarlierTurn(taskId: string): boolean {
    const origin = this.#origins.get(taskId);
    return origin !== undefined && !origin.isNew;
  }

  markCancelled(taskId: string): void {
    const origin = this.#origins.get(taskId);
    if (origin) origin.isCancelled = true;
  }

  listed({ tasks }: SDKBackgroundTasksChangedMessage): AgentEvent[] {
    this.#inBackground = tasks
      .filter((task) => !task.ambient)
      .map((task) => ({ id: task.task_id, title: task.description, kind: KINDS[task.task_type] ?? "other" }));
    return [this.#list()];
  }

  started({ task_id: id, tool_use_id: itemId, description, parent_task_id }: SDKTaskStartedMessage): AgentEvent[] {
    this.#origins.set(id, { itemId, title: description, isNew: !this.isFromEarlierTurn(parent_task_id ?? "") });
    // The list of tasks arrives first, and does not say which call started each.
    return this.#inBackground.some((task) => task.id === id) ? [this.#list()] : [];
  }

  /** `row` is that of the call which started the task, if this has ended it. */
  ended({ task_id: id }: SDKTaskNotificationMessage, row: ToolBody | undefined): void {
    const origin = this.#origins.get(id);
    if (origin) origin.hasEnded = true;
    const isSubagent = row ? row.category === "subagent" : this.backgroundSubagents.includes(id);
    if (row ? !row.parent : isSubagent)
      this.#reports.push({ row: row && brief(row), isSubagent, isCancelled: origin?.isCancelled });
  }

  /** What has ended so far reaches the model together with a call's result. */
  resultsSent(): void {
    // The results of a stopped turn go to no model.
    this.#reports = this.#reports.filter(({ isCancelled }) => isCancelled);
  }

  /** Returns the row that says why the agent began this turn by itself, or nothing if Stop is the only cause. */
  woke(turn: string): NoticeBody | undefined {
    const wanted = this.#reports.filter(({ isCancelled }) => !isCancelled);
    if (!wanted.length && this.#reports.shift()) return undefined;
    this.#reports = wanted;
    return wakeNotice(this.#reports.shift()?.row, turn);
  }

  turnEnded(wasStopped: boolean): AgentEvent[] {
    if (!wasStopped) this.#reports = this.#reports.filter(({ isCancelled }) => !isCancelled);
    for (const [id, origin] of this.#origins) {
      if (origin.hasEnded) this.#origins.delete(id);
      else origin.isNew = false;
    }
    return this.#listIfReportChanged();
  }

  sessionChanged(state: string): AgentEvent[] {
    this.#isBusy = state !== "idle";
    if (this.#isBusy) return [];
    this.#reports = [];
    return this.#listIfReportChanged();
  }

  get #isReportDue(): boolean {
    return this.#isBusy && this.#reports.some(({ isSubagent }) => isSubagent);
  }

  #listIfReportChanged(): AgentEvent[] {
    return this.#isReportDue === this.#toldReportDue ? [] : [this.#list()];
  }

  #list(): AgentEvent {
    this.#toldReportDue = this.#isReportDue;
    const tasks = this.#inBackground.map((task) => ({ ...task, itemId: this.#origins.get(task.id)?.itemId }));
    return { type: "tasks", tasks, ...(this.#isReportDue && { reportDue: true }) };
  }
}

/** `ended` is the call whose background work woke the agent. Its id is common to the stream and the transcript. */
export function wakeNotice(ended: ToolBody | undefined, turn: string): NoticeBody {
  const notice = { id: `woken-${ended?.id ?? turn}`, kind: "notice", topic: "info" } as const;
  if (!ended) return { ...notice, text: "The agent went on by itself, because of a timer or background work." };
  const work = ended.category === "subagent" ? "a subagent" : "a background command";
  const end = ended.status === "done" ? "finished" : ended.status === "failed" ? "failed" : "was stopped";
  const name = ended.command ?? ended.text.replace(/^Subagent: /, "");
  return { ...notice, text: oneLine(`The agent went on because ${work} ${end}: ${name}`) };
}

/** A report is saved with every checkpoint, so it leaves out the row's long fields. */
function brief(row: ToolBody): ToolBody {
  return { ...row, input: undefined, output: undefined, command: row.command && oneLine(row.command) };
}
