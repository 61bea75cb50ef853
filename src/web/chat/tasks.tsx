import type { Chat, Task } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useAction } from "../ui/use-action.ts";

/** Shows the work that goes on in the background. On a phone it gives way to a request. */
export function Tasks({ chat }: { chat: Chat }) {
  if (!chat.tasks.length) return null;
  return (
    <ul
      aria-label="Background tasks"
      className={`${chat.requests.length ? "max-md:hidden" : ""} max-h-32 shrink-0 divide-y divide-line overflow-y-auto rounded-xl border border-line bg-panel text-sm`}
    >
      {chat.tasks.map((task) => (
        <TaskRow key={task.id} chatId={chat.id} task={task} />
      ))}
    </ul>
  );
}

function TaskRow({ chatId, task }: { chatId: string; task: Task }) {
  const client = useClient();
  const stopping = useAction();
  return (
    <li>
      <div className="flex min-h-9 items-center gap-2 pr-0.5 pl-4">
        <Spinner />
        <span className="shrink-0 text-muted">{task.kind === "subagent" ? "Subagent" : "Background"}</span>
        <span className="flex-1 truncate" title={task.title}>
          {task.title}
        </span>
        <Button
          look="quiet"
          aria-label={`Stop ${task.title}`}
          disabled={stopping.busy}
          onClick={() => stopping.run(() => client.call("task/stop", { chat: chatId, task: task.id }))}
        >
          Stop
        </Button>
      </div>
      <ActionError action={stopping} />
    </li>
  );
}
