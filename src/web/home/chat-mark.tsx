import { CircleAlert, Clock, SquareTerminal } from "lucide-react";
import type { Chat } from "../../protocol/chat.ts";
import { RowCheck } from "../branch/row-check.tsx";
import { useStore } from "../connection/context.ts";
import { unsentChats } from "../connection/unsent.ts";
import { Spinner } from "../ui/spinner.tsx";

const MARKS = {
  waiting: <span className="size-2 rotate-45 rounded-[1px] bg-warn" />,
  running: <Spinner />,
  failed: <CircleAlert className="size-3.5 text-danger" />,
  unread: <span className="size-2 rounded-full bg-accent" />,
  terminal: <SquareTerminal className="size-3.5 text-muted" />,
  idle: <span className="size-1.5 rounded-full bg-edge" />,
};

/** A chat's state, drawn before its title and read out after it. Its size is fixed, so that a change moves nothing. */
export function ChatMark({ chat }: { chat: Chat }) {
  const state = chat.status !== "idle" ? chat.status : chat.terminal ? "terminal" : chat.unread ? "unread" : "idle";
  const hasUnsent = useStore(unsentChats).includes(chat.id);
  return (
    <>
      <span className="relative order-first grid size-4 shrink-0 place-items-center">
        {chat.resumesAt ? <Clock className="size-3.5 text-warn" /> : MARKS[state]}
        {state !== "idle" && <span className="sr-only">{state}</span>}
      </span>
      {hasUnsent && <span className="shrink-0 text-xs text-warn">Unsent</span>}
      <RowCheck chat={chat} />
    </>
  );
}
