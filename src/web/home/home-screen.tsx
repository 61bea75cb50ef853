import { Search, Settings, SquarePen, SquareTerminal } from "lucide-react";
import { useReducer } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { projectFolder } from "../../protocol/project.ts";
import { resetTime } from "../../protocol/subscription.ts";
import { HostContext, useHostLabel, useHosts } from "../connection/context.ts";
import { type HostState, ownerOf } from "../connection/hosts.ts";
import { PUSH_SLOT } from "../install/platform.ts";
import { KeptTexts } from "../pairing/kept-texts.tsx";
import { overlay } from "../shell/commands.ts";
import { chatPath, Link, NEW_CHAT_PATH, SESSIONS_PATH, SETTINGS_PATH } from "../shell/route.tsx";
import { ScreenHeader } from "../shell/screen-header.tsx";
import { age } from "../text/age.ts";
import { folderName, withTilde } from "../text/paths.ts";
import { useNow } from "../ui/use-now.ts";
import { AbsentHosts } from "./absent-hosts.tsx";
import { AccountUsage } from "./account-usage.tsx";
import { ChatMark } from "./chat-mark.tsx";
import { ChatSections, type Look } from "./chat-sections.tsx";
import { countRequests, type Groups, groupChats } from "./groups.ts";
import { MergeButton, MergeQueue } from "./merging.tsx";
import { NeedsYou } from "./needs-you.tsx";

const ROW = "flex min-h-11 items-center gap-2.5 px-3.5 py-2 text-sm -outline-offset-2 hover:bg-wash max-md:min-h-12";
const TOOL = "grid size-11 shrink-0 place-items-center rounded-xl text-muted";

export default function HomeScreen({ chats }: { chats: Chat[] }) {
  const hosts = useHosts();
  const hostOf = useHostLabel();
  const now = useNow();
  const [unmerged, countUnmerged] = useReducer((count: number, change: number) => count + change, 0);
  const groups = groupChats(chats);
  const awaited = hosts.flatMap(({ status, name }) => (status === "connecting" ? [name] : []));
  const look: Look = {
    heading: "flex items-center gap-1 px-1 pt-7 pb-2 text-sm font-medium text-muted",
    box: "divide-y divide-line overflow-hidden rounded-xl border border-line",
    row: ROW,
    folder: (chat) =>
      [hostOf(chat.id), withTilde(ownerOf(chat.id)?.host?.homeFolder ?? "", projectFolder(chat))]
        .filter(Boolean)
        .join(" · "),
    link: (chat) => <ChatRow key={chat.id} chat={chat} now={now} host={hostOf(chat.id)} />,
    action: (group) => {
      const link = group[0] && ownerOf(group[0].id)?.link;
      return (
        link && (
          <HostContext value={link}>
            <MergeButton chats={group} />
          </HostContext>
        )
      );
    },
  };
  return (
    <>
      <ScreenHeader />
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="column pt-1 pb-8">
          <h1 className="px-1 text-2xl font-semibold tracking-tight">{headline(groups, hosts, unmerged)}</h1>
          <p className="px-1 pb-3 text-sm text-muted">
            {whose(hosts)} · {summary(groups, chats)}
            {awaited.length > 0 && <span className="appear-late"> · Connecting to {awaited.join(", ")}…</span>}
          </p>
          <AbsentHosts status="refused" className="pb-3" />
          <KeptTexts />
          <NeedsYou chats={groups.waiting} />
          {hosts.map(({ link, name }) => (
            <HostContext key={link.key} value={link}>
              <MergeQueue
                chats={chats}
                host={hosts.length > 1 ? name : undefined}
                look={look}
                countUnmerged={countUnmerged}
              />
            </HostContext>
          ))}
          <ChatSections groups={{ ...groups, waiting: [] }} look={look} />
          {hosts.map(({ link, name }) => (
            <HostContext key={link.key} value={link}>
              <AccountUsage
                chats={chats.filter(({ id }) => ownerOf(id)?.link === link)}
                host={hosts.length > 1 ? name : undefined}
              />
            </HostContext>
          ))}
          {!localStorage.getItem(PUSH_SLOT) && (
            <Link href={SETTINGS_PATH} className="mt-4 block px-1 py-3 text-sm text-accent md:hidden">
              Get a notification when an agent needs you
            </Link>
          )}
          {/* This comes last, so that a connection which comes and goes moves nothing. */}
          <AbsentHosts status="offline" className="pt-7" />
        </div>
      </div>
      <nav
        aria-label="Actions"
        className="flex gap-1 border-t border-line px-3 pt-2 pb-[max(0.5rem,env(safe-area-inset-bottom))] md:hidden"
      >
        <Link href={SETTINGS_PATH} aria-label="Settings" className={TOOL}>
          <Settings className="size-5" />
        </Link>
        <Link href={SESSIONS_PATH} aria-label="Terminal sessions" className={TOOL}>
          <SquareTerminal className="size-5" />
        </Link>
        <button type="button" aria-label="Search" onClick={() => overlay.set("palette")} className={TOOL}>
          <Search className="size-5" />
        </button>
        <Link
          href={NEW_CHAT_PATH}
          className="ml-auto flex items-center gap-2 rounded-xl bg-ink px-5 font-medium text-canvas"
        >
          <SquarePen className="size-4" />
          New chat
        </Link>
      </nav>
    </>
  );
}

function headline({ waiting, failed }: Groups, hosts: HostState[], unmerged: number): string {
  const online = hosts.filter(({ status }) => status === "online").length;
  if (!online) return "As last seen";
  const requests = countRequests(waiting);
  if (requests) return requests === 1 ? "1 request needs you" : `${requests} requests need you`;
  if (failed.length) return failed.length === 1 ? "1 chat has failed" : `${failed.length} chats have failed`;
  if (unmerged) return unmerged === 1 ? "1 chat was not merged" : `${unmerged} chats were not merged`;
  return online < hosts.length ? "Nothing needs you so far" : "Nothing needs you";
}

function whose([first, ...others]: HostState[]): string | undefined {
  if (others.length) return `${others.length + 1} hosts`;
  return first?.host?.demo ? "The demo" : first?.name;
}

function summary({ running }: Groups, chats: Chat[]): string {
  const unread = chats.filter((chat) => chat.unread && chat.status === "idle" && !chat.archived).length;
  return `${running.length || "None"} running${unread ? ` · ${unread} unread` : ""}`;
}

function ChatRow({ chat, now, host }: { chat: Chat; now: number; host?: string }) {
  const resumes = chat.resumesAt ? `Resumes ${resetTime(chat.resumesAt, now)}` : undefined;
  const doing = resumes ?? chat.failure?.message ?? chat.todos.find((todo) => todo.status === "active")?.text;
  return (
    <Link href={chatPath(chat.id)} className={ROW}>
      <span className="min-w-0 flex-1">
        <span className={`block truncate max-md:text-base ${chat.unread ? "font-semibold" : ""}`}>{chat.title}</span>
        {chat.status !== "idle" && (
          <span className="block truncate text-xs text-muted">
            {[host, folderName(chat.cwd), doing].filter(Boolean).join(" · ")}
          </span>
        )}
      </span>
      <ChatMark chat={chat} />
      {chat.mode === "full" && <span className="text-xs text-danger">{MODE_LABELS.full}</span>}
      <span className="text-xs text-muted tabular-nums">{age(now - chat.updatedAt)}</span>
    </Link>
  );
}
