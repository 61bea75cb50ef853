import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Chat, Task } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import { LiveOutput } from "../timeline/live-output.tsx";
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
      className={`${chat.requests.length ? "max-md:hidden" : ""} max-h-32 has-aria-expanded:max-h-[min(18rem,40dvh)] shrink-0 divide-y divide-line overflow-y-auto rounded-xl border border-line bg-panel text-sm`}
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
  const [open, setOpen] = useState(false);
  const command = task.kind === "command" ? task.itemId : undefined;
  return (
    <li>
      <div className="flex min-h-9 items-center gap-2 pr-0.5 pl-4">
        <Spinner />
        <span className={`shrink-0 text-muted ${command ? "max-sm:sr-only" : ""}`}>
          {task.kind === "subagent" ? "Subagent" : "Background"}
        </span>
        <span className="flex-1 truncate" title={task.title}>
          {task.title}
        </span>
        {command && (
          <Button
            look="quiet"
            aria-label={`Output of ${task.title}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            Output <ChevronRight className={`size-3.5 transition-transform ${open ? "rotate-90" : ""}`} />
          </Button>
        )}
        <Button
          look="quiet"
          aria-label={`Stop ${task.title}`}
          disabled={stopping.busy}
          onClick={() => stopping.run(() => client.call("task/stop", { chat: chatId, task: task.id }))}
        >
          Stop
        </Button>
      </div>
      {open && command && (
        <div className="px-3 pb-3">
          <LiveOutput chatId={chatId} itemId={command} />
        </div>
      )}
      <ActionError action={stopping} />
    </li>
  );
}
