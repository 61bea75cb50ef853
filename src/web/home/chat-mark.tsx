import { CircleAlert, Clock, Flag, MessageCircleQuestion, SquareTerminal } from "lucide-react";
import type { Chat } from "../../protocol/chat.ts";
import { useStore } from "../connection/context.ts";
import { unsentChats } from "../connection/unsent.ts";
import { Spinner } from "../ui/spinner.tsx";
import { stateOf } from "./row-state.ts";

const MARKS = {
  request: <span className="size-2 rotate-45 rounded-[1px] bg-warn" />,
  question: <MessageCircleQuestion className="size-3.5 text-warn" />,
  stuck: <Flag className="size-3.5 text-danger" />,
  failed: <CircleAlert className="size-3.5 text-danger" />,
  running: <Spinner />,
  held: <Clock className="size-3.5 text-muted" />,
  unread: <span className="size-2 rounded-full bg-accent" />,
  terminal: <SquareTerminal className="size-3.5 text-muted" />,
  idle: <span className="size-1.5 rounded-full bg-edge" />,
};

/** A chat's state, drawn before its title and read out after it. Its size is fixed, so that a change moves nothing. */
export function ChatMark({ chat, className = "" }: { chat: Chat; className?: string }) {
  const state = stateOf(chat);
  const hasUnsent = useStore(unsentChats).includes(chat.id);
  return (
    <>
      <span className={`relative order-first grid size-4 shrink-0 place-items-center ${className}`}>
        {MARKS[state]}
        {state !== "idle" && <span className="sr-only">{state === "request" ? "waiting" : state}</span>}
      </span>
      {hasUnsent && <span className="shrink-0 text-xs text-warn">Unsent</span>}
    </>
  );
}
