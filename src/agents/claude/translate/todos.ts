import type { Todo } from "../../../protocol/chat.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../fields.ts";

/** The key is the agent's own task id, as its task tools report only what changed. */
export type TodoList = ReadonlyMap<string, Todo>;

export function todoListFrom(tasks: Fields[]): TodoList {
  return new Map(
    tasks.map((task, index) => [
      textOf(task.id) || String(index),
      { text: textOf(task.subject ?? task.content), status: statusFrom(task.status) },
    ]),
  );
}

/** Returns the list after a call that succeeded: the same object if the call left it alone. */
export function todosAfter(list: TodoList, tool: string, input: Fields, result: Fields): TodoList {
  if (tool === "TodoWrite") return todoListFrom(listOf(input.todos));
  if (tool === "TaskList" && result.tasks) return todoListFrom(listOf(result.tasks));
  if (tool === "TaskCreate" && result.task) return new Map([...list, ...todoListFrom([fieldsOf(result.task)])]);

  const id = textOf(result.taskId ?? input.taskId);
  const todo = list.get(id);
  if (tool !== "TaskUpdate" || !todo || result.success === false) return list;
  if (input.status === "deleted") return new Map([...list].filter(([key]) => key !== id));
  return new Map(list).set(id, {
    text: textOf(input.subject) || todo.text,
    status: input.status ? statusFrom(input.status) : todo.status,
  });
}

function statusFrom(status: unknown): Todo["status"] {
  if (status === "completed") return "done";
  return status === "in_progress" ? "active" : "pending";
}
