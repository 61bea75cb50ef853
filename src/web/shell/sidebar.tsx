import { CalendarClock, Inbox, Search, Settings, ShieldAlert, SquarePen, SquareTerminal } from "lucide-react";
import { memo } from "react";
import { isWorking } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import type { Overview } from "../../protocol/overview.ts";
import { projectFolder } from "../../protocol/project.ts";
import { CheckMark } from "../branch/check-mark.tsx";
import { useHostLabel, useHosts, useStore } from "../connection/context.ts";
import { ChatMark } from "../home/chat-mark.tsx";
import { ChatSections, type Look } from "../home/chat-sections.tsx";
import { countRequests, groupChats, justRead, rowTitle } from "../home/groups.ts";
import { overviewOf, overviews } from "../home/overviews.ts";
import { age } from "../text/age.ts";
import { folderName } from "../text/paths.ts";
import { useNow } from "../ui/use-now.ts";
import { MOD, overlay } from "./commands.ts";
import { HostDot } from "./host-switch.tsx";
import { chatPath, Link, NEW_CHAT_PATH, SCHEDULES_PATH, SESSIONS_PATH, SETTINGS_PATH } from "./route.tsx";

const ROW =
  "mb-px flex h-8 w-full items-center gap-2 rounded-lg px-2 -outline-offset-2 hover:bg-wash aria-[current]:bg-wash pointer-coarse:h-11";

const REACH = {
  online: "Connected to",
  connecting: "Connecting to",
  offline: "Reconnecting to",
  refused: "Refused by",
};

export function Sidebar({ chats }: { chats: Chat[] }) {
  const hosts = useHosts();
  const hostOf = useHostLabel();
  const now = useNow();
  useStore(overviews);
  useStore(justRead);
  const groups = groupChats(chats);
  const needing = countRequests(chats) + groups.needs.length;
  const look: Look = {
    heading: "flex items-center gap-1.5 px-2 pt-4 pb-1 text-xs font-medium text-muted",
    box: "",
    race: ROW,
    more: `${ROW} pl-8 text-xs`,
    project: (chat) => [hostOf(chat.id), folderName(projectFolder(chat))].filter(Boolean).join(" · "),
    row: (chat, depth) => (
      <Row
        chat={chat}
        depth={depth}
        age={age(now - chat.updatedAt)}
        host={hostOf(chat.id)}
        check={groups.latest.has(chat.id) && !isWorking(chat) ? overviewOf(chat)?.check : undefined}
      />
    ),
  };
  return (
    <nav aria-label="Chats" className="flex w-68 shrink-0 flex-col border-r border-line bg-panel text-sm max-md:hidden">
      <div className="flex h-12 shrink-0 items-center gap-2 px-4 text-base font-semibold tracking-tight">
        <img src="/icon.svg" alt="" className="size-5" />
        Reins
      </div>
      <div className="px-2 font-medium [&_svg]:size-4 [&_svg]:text-muted">
        <Link href="/" className={ROW}>
          <Inbox />
          Home
          {needing > 0 && (
            <span className="ml-auto min-w-4.5 rounded-full bg-accent-fill px-1 text-center text-[11px] leading-4.5 text-white">
              {needing}
            </span>
          )}
        </Link>
        <Link href={NEW_CHAT_PATH} className={ROW}>
          <SquarePen />
          New chat
        </Link>
        <button
          type="button"
          aria-label="Search"
          aria-keyshortcuts="Control+K Meta+K"
          data-keys={`${MOD} K`}
          onClick={() => overlay.set("palette")}
          className={`${ROW} after:ml-auto after:text-xs after:font-normal after:text-muted after:content-[attr(data-keys)] pointer-coarse:after:hidden`}
        >
          <Search />
          Search
        </button>
        <Link href={SCHEDULES_PATH} className={ROW}>
          <CalendarClock />
          Schedules
        </Link>
        <Link href={SESSIONS_PATH} className={ROW}>
          <SquareTerminal />
          Terminal sessions
        </Link>
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        {!chats.length && <p className="px-2 pt-4 text-muted">Your chats will appear here.</p>}
        <ChatSections groups={groups} look={look} />
      </div>
      <div className="flex items-end gap-2 pr-2 pb-[max(0.5rem,env(safe-area-inset-bottom))] pl-5 text-xs text-muted">
        <ul aria-label="Hosts" className="max-h-32 min-w-0 flex-1 space-y-1 overflow-y-auto py-2">
          {hosts.map(({ link, name, status }) => (
            <li key={link.key} className="flex items-center gap-2">
              <HostDot status={status} />
              <span className="truncate">
                {REACH[status]} {name}
              </span>
            </li>
          ))}
        </ul>
        <Link
          href={SETTINGS_PATH}
          aria-label="Settings"
          className={`${ROW} max-w-8 pointer-coarse:max-w-11 justify-center`}
        >
          <Settings className="size-4" />
        </Link>
      </div>
    </nav>
  );
}

type RowProps = { chat: Chat; depth: number; age: string; host?: string; check?: Overview["check"] };

const Row = memo(function Row({ chat, depth, age, host, check }: RowProps) {
  return (
    <Link
      href={chatPath(chat.id)}
      title={[chat.title, host, chat.summary].filter(Boolean).join(" · ")}
      className={ROW}
      style={{ paddingLeft: `${0.5 + Math.min(depth, 3)}rem` }}
    >
      <span className={`flex-1 truncate ${chat.unread ? "font-semibold" : ""}`}>{rowTitle(chat, depth)}</span>
      <ChatMark chat={chat} />
      {check && <CheckMark check={{ state: check }} />}
      {chat.mode === "full" && <ShieldAlert aria-label={MODE_LABELS.full} className="size-3.5 text-danger" />}
      <span className="text-xs text-muted tabular-nums">{age}</span>
    </Link>
  );
});
