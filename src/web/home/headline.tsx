import type { Chat } from "../../protocol/chat.ts";
import { useHosts } from "../connection/context.ts";
import type { HostState } from "../connection/hosts.ts";
import { countRequests, countRows, type Groups } from "./groups.ts";
import { stateOf } from "./row-state.ts";
import { countChats } from "./use-row-actions.ts";

type Props = { chats: Chat[]; groups: Groups; unmerged: number; unstarted: number; servers: number };

export function Headline({ chats, groups, unmerged, unstarted, servers }: Props) {
  const hosts = useHosts();
  const awaited = hosts.flatMap(({ status, name }) => (status === "connecting" ? [name] : []));
  const running = chats.filter((chat) => chat.status === "running" && stateOf(chat) === "running").length;
  const facts = [
    whose(hosts),
    groups.review.length > 0 && `${countRows(groups, groups.review)} to review`,
    running ? `${running} working` : "No agent working",
    groups.held.length > 0 && `${countRows(groups, groups.held)} waiting`,
    servers > 0 && `${servers} dev ${servers === 1 ? "server" : "servers"}`,
  ];
  return (
    <div className="min-w-0 grow px-1">
      <h1 className="text-2xl font-semibold tracking-tight">{headline(groups, hosts, unmerged, unstarted)}</h1>
      {/* A second line that came and went would move the buttons of a request. */}
      <p className="truncate text-xs leading-5 text-muted md:text-sm">
        {facts.filter(Boolean).join(" · ")}
        {awaited.length > 0 && <span className="appear-late"> · Connecting to {awaited.join(", ")}…</span>}
      </p>
    </div>
  );
}

function headline(
  { requests: asking, needs }: Groups,
  hosts: HostState[],
  unmerged: number,
  unstarted: number,
): string {
  const online = hosts.filter(({ status }) => status === "online").length;
  if (!online) return "As last seen";
  const requests = countRequests(asking);
  const chats = asking.length + needs.length;
  if (needs.length) return `${countChats(chats)} ${chats === 1 ? "needs" : "need"} you`;
  if (requests) return requests === 1 ? "1 request needs you" : `${requests} requests need you`;
  if (unmerged) return `${countChats(unmerged)} ${unmerged === 1 ? "was" : "were"} not merged`;
  if (unstarted) return `${unstarted} ${unstarted === 1 ? "schedule" : "schedules"} could not start`;
  return online < hosts.length ? "Nothing needs you so far" : "Nothing needs you";
}

function whose([first, ...others]: HostState[]): string | undefined {
  if (others.length) return `${others.length + 1} hosts`;
  return first?.host?.demo ? "The demo" : first?.name;
}
