import { AlarmClock, ArrowUp, Clock, X } from "lucide-react";
import { promptSummary } from "../../protocol/attachment.ts";
import type { Chat } from "../../protocol/chat.ts";
import { describeMoment, type LaterPrompt } from "../../protocol/schedule.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/use-action.ts";
import { useNow } from "../ui/use-now.ts";
import { describeCron } from "./recurrence.ts";

/** Shows a chat's later messages and wake-ups. On a phone it gives way to a request. */
export default function LaterList({ chat }: { chat: Chat }) {
  return (
    <ul
      aria-label="Later"
      className={`${chat.requests.length ? "max-md:hidden" : ""} max-h-32 shrink-0 divide-y divide-line overflow-y-auto rounded-xl border border-line bg-panel text-sm`}
    >
      {chat.later?.map((later) => (
        <LaterRow key={later.id} chat={chat.id} later={later} />
      ))}
    </ul>
  );
}

function LaterRow({ chat, later }: { chat: string; later: LaterPrompt }) {
  const client = useClient();
  const action = useAction();
  const mayDrive = useMay("drive");
  const now = useNow();
  const target = { chat, id: later.id };
  const Icon = later.wakeUp ? AlarmClock : Clock;
  const sendNow = later.wakeUp ? "Wake now" : "Send now";
  const cancel = later.wakeUp ? "Cancel wake-up" : "Cancel later message";
  return (
    <li>
      <div className="flex min-h-9 items-center gap-2 pr-1.5 pl-4">
        <Icon className="size-3.5 shrink-0 text-muted" />
        <span className="flex min-w-0 flex-1 gap-x-2 max-sm:flex-col sm:items-baseline">
          <span className="truncate sm:flex-1" title={later.text}>
            {later.wakeUp?.reason ?? promptSummary(later)}
          </span>
          <span className="truncate text-xs text-muted">{describeLater(later, now)}</span>
        </span>
        {mayDrive && (
          <span className="flex">
            <Button
              look="quiet"
              square
              aria-label={sendNow}
              title={sendNow}
              onClick={() => action.run(() => client.call("later/sendNow", target))}
            >
              <ArrowUp className="size-3.5" />
            </Button>
            <Button
              look="quiet"
              square
              aria-label={cancel}
              title={cancel}
              onClick={() => action.run(() => client.call("later/cancel", target))}
            >
              <X className="size-3.5" />
            </Button>
          </span>
        )}
      </div>
      <ActionError action={action} />
    </li>
  );
}

export function describeLater({ at, wakeUp, repeats }: LaterPrompt, now: number): string {
  const when = at <= now ? "when the chat is free" : describeMoment(at, now);
  return `${wakeUp ? "Wakes" : "Sends"} ${when}${repeats ? ` · ${describeCron(repeats.cron)}` : ""}`;
}
