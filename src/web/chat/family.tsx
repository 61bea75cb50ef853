import { ChevronRight, CornerLeftUp, Network } from "lucide-react";
import { useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useChats, useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { ChatMark } from "../home/chat-mark.tsx";
import { chatPath, Link } from "../shell/route.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/use-action.ts";

const BAR = "flex items-center gap-1.5 px-4 text-xs whitespace-nowrap text-muted";
const INDENTS = ["pl-8", "pl-13", "pl-18"];

type Descendant = { chat: Chat; depth: number };

/** Shows the chat whose agent started this one, and the chats that this one's agent has started. */
export default function Family({ chat }: { chat: Chat }) {
  const chats = useChats() ?? [];
  const parent = chats.find(({ id }) => id === chat.parent);
  const below = descendantsOf(chats, chat.id, 0);
  return (
    <>
      {chat.parent && (
        <p className={`${BAR} h-8 shrink-0 border-b border-line bg-panel pointer-coarse:h-9`}>
          <CornerLeftUp className="size-3 shrink-0" />
          Started by
          {parent ? (
            <Link href={chatPath(parent.id)} className="truncate py-2 font-medium text-accent hover:underline">
              {parent.title}
            </Link>
          ) : (
            " a chat that has been deleted"
          )}
        </p>
      )}
      {below.length > 0 && <Children id={chat.id} below={below} />}
    </>
  );
}

function Children({ id, below }: { id: string; below: Descendant[] }) {
  const client = useClient();
  const stopping = useAction();
  const mayDrive = useMay("drive");
  const [open, setOpen] = useState(false);
  const count = (status: Chat["status"]) => below.filter(({ chat }) => chat.status === status).length;
  const [running, waiting, failed] = [count("running"), count("waiting"), count("failed")];
  const inLine = below.filter(({ chat }) => chat.slotTicket && chat.status === "running").length;
  const stopAll = () => client.call("chat/interrupt", { chat: id, pauseQueue: true, children: true });
  return (
    <section aria-label="Child chats" className="shrink-0 border-b border-line bg-panel">
      <div className="flex items-center pr-1">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className={`${BAR} h-9 min-w-0 flex-1 pointer-coarse:h-11`}
        >
          <Network className="size-3 shrink-0" />
          <span className="truncate">
            {below.length === 1 ? "1 child chat" : `${below.length} child chats`}
            {waiting > 0 && (
              <span className="text-warn">{` · ${waiting} ${waiting === 1 ? "needs" : "need"} you`}</span>
            )}
            {failed > 0 && <span className="text-danger"> · {failed} failed</span>}
            {running > inLine && ` · ${running - inLine} working`}
            {inLine > 0 && ` · ${inLine} in line`}
          </span>
          <ChevronRight className={`size-3 shrink-0 transition-transform ${open ? "rotate-90" : ""}`} />
        </button>
        {mayDrive && running + waiting > 0 && (
          <Button
            look="quiet"
            title="Stop this chat and its children"
            disabled={stopping.busy}
            onClick={() => stopping.run(stopAll)}
          >
            Stop all
          </Button>
        )}
      </div>
      {open && (
        <ul className="max-h-[min(18rem,35dvh)] overflow-y-auto pb-1 text-sm">
          {below.map(({ chat, depth }) => (
            <li key={chat.id}>
              <Link
                href={chatPath(chat.id)}
                className={`flex h-8 items-center gap-2 pr-4 hover:bg-raised pointer-coarse:h-11 ${INDENTS[depth]}`}
              >
                <span className={noteOn(chat) ? "max-w-3/5 shrink-0 truncate" : "truncate"}>{chat.title}</span>
                <ChatMark chat={chat} />
                <span className="truncate text-xs text-muted">{noteOn(chat)}</span>
              </Link>
            </li>
          ))}
        </ul>
      )}
      <ActionError action={stopping} />
    </section>
  );
}

function noteOn({ slotTicket, requests, failure, step, summary }: Chat): string {
  if (slotTicket) return "Waits for a free slot";
  return requests[0]?.title ?? failure?.message ?? step ?? summary;
}

function descendantsOf(chats: Chat[], id: string, depth: number): Descendant[] {
  return chats
    .filter(({ parent }) => parent === id)
    .sort((a, b) => a.createdAt - b.createdAt)
    .flatMap((chat) => [{ chat, depth }, ...descendantsOf(chats, chat.id, depth + 1)]);
}
