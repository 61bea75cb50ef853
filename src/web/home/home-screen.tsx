import { CalendarClock, ListChecks, Search, Settings, SquarePen, SquareTerminal } from "lucide-react";
import { type ReactNode, useCallback, useReducer, useState } from "react";
import { may } from "../../protocol/access.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { RunningServers } from "../../protocol/dev-servers.ts";
import { projectFolder } from "../../protocol/project.ts";
import { HostContext, useHostLabel, useHosts, useStore } from "../connection/context.ts";
import { ownerOf } from "../connection/hosts.ts";
import { PUSH_SLOT } from "../install/platform.ts";
import { KeptTexts } from "../pairing/kept-texts.tsx";
import { ComingUp } from "../schedules/coming-up.tsx";
import FailedSchedules from "../schedules/failed-schedules.tsx";
import { overlay } from "../shell/commands.ts";
import { Link, NEW_CHAT_PATH, SCHEDULES_PATH, SESSIONS_PATH, SETTINGS_PATH } from "../shell/route.tsx";
import { ScreenHeader } from "../shell/screen-header.tsx";
import { age } from "../text/age.ts";
import { folderName, withTilde } from "../text/paths.ts";
import { Button } from "../ui/button.tsx";
import { useNow } from "../ui/use-now.ts";
import { AbsentHosts } from "./absent-hosts.tsx";
import { AccountUsage } from "./account-usage.tsx";
import { ChatRow } from "./chat-row.tsx";
import { ChatSections, type Look } from "./chat-sections.tsx";
import { DevServers } from "./dev-servers.tsx";
import { applyFilter, type Filter, FilterChips, FilterField } from "./filter.tsx";
import { type AgentNames, FollowHost } from "./follow-host.ts";
import { family, groupChats } from "./groups.ts";
import { Headline } from "./headline.tsx";
import { MergeButton, MergeQueue, TidyButton, TidyDialog } from "./merging.tsx";
import { NeedsYou } from "./needs-you.tsx";
import { overviewOf, overviews } from "./overviews.ts";
import { stateOf } from "./row-state.ts";
import { SelectionBar } from "./selection-bar.tsx";
import { useHomeKeys } from "./use-home-keys.ts";
import { useRowActions } from "./use-row-actions.ts";

const TOOL = "grid size-11 shrink-0 place-items-center rounded-xl text-muted";

/** The filter outlasts a visit to a chat. */
let lastFilter: Filter = { text: "" };

export default function HomeScreen({ chats }: { chats: Chat[] }) {
  const hosts = useHosts();
  const hostOf = useHostLabel();
  const now = useNow();
  useStore(overviews);
  const [unmerged, countUnmerged] = useReducer((count: number, change: number) => count + change, 0);
  const [unstarted, countUnstarted] = useReducer((count: number, change: number) => count + change, 0);
  const [agents, addAgents] = useReducer((all: AgentNames, more: AgentNames) => ({ ...all, ...more }), {});
  const [serving, setServing] = useState<Record<string, RunningServers[]>>({});
  const onServers = useCallback(
    (host: string, running: RunningServers[]) => setServing((all) => ({ ...all, [host]: running })),
    [],
  );
  const servers = hosts.flatMap(({ link }) => serving[link.key] ?? []);

  const [filter, setFilter] = useState(lastFilter);
  lastFilter = filter;
  const projectOf = (chat: Chat) => [hostOf(chat.id), folderName(projectFolder(chat))].filter(Boolean).join(" · ");
  const agentOf = (chat: Chat) => agents[chat.agent] ?? chat.agent;
  const placeOf = (chat: Chat) => `${projectOf(chat)} · ${agentOf(chat)}`;
  const shown = applyFilter(chats, filter, placeOf);
  const all = groupChats(chats);
  const groups = shown === chats ? all : groupChats(shown, all.latest);

  const [tidying, setTidying] = useState<Chat[]>();
  const [ids, setIds] = useState<string[]>();
  const toggle = useCallback(
    (id: string) => setIds((ids = []) => (ids.includes(id) ? ids.filter((each) => each !== id) : [...ids, id])),
    [],
  );
  const selected = ids?.flatMap((id) => chats.find((chat) => chat.id === id) ?? []);
  const endSelection = () => setIds(undefined);
  const maySelect = hosts.some(({ host }) => may(host?.device?.role ?? "watch", "answer"));
  const actions = useRowActions(endSelection);
  useHomeKeys({ chats, selected, actions, toggle, clear: ids ? endSelection : () => setFilter({ text: "" }) });

  const forEachHost = (draw: (own: Chat[], host?: string) => ReactNode) =>
    hosts.map(({ link, name, chats: own = [] }) => (
      <HostContext key={link.key} value={link}>
        {draw(own, hosts.length > 1 ? name : undefined)}
      </HostContext>
    ));
  // Merging all would otherwise choose among rival attempts, or land them together.
  const isSettled = ({ id, race }: Chat) =>
    !race || !chats.some((other) => other.race === race && other.id !== id && !other.archived);
  const mergeable = groups.review
    .filter(isSettled)
    .flatMap((top) => family(groups, top).map(([chat]) => chat))
    .filter((chat) => isSettled(chat) && !chat.reviews);
  // Its row under Waiting tells of its later message already.
  const saysWhen = (chat: Chat) => chat.status === "idle" && groups.held.includes(chat) && stateOf(chat) === "held";
  const look: Look = {
    heading: "flex items-center gap-2 px-1 pt-6 pb-2 text-sm font-semibold",
    box: "divide-y divide-line overflow-hidden rounded-xl border border-line",
    race: "flex min-h-11 items-center gap-2.5 px-3.5 text-sm -outline-offset-2 hover:bg-wash max-md:text-base",
    more: "flex min-h-11 items-center pl-10 text-sm -outline-offset-2 hover:bg-wash",
    project: (chat) =>
      [hostOf(chat.id), withTilde(ownerOf(chat.id)?.host?.homeFolder ?? "", projectFolder(chat))]
        .filter(Boolean)
        .join(" · "),
    row(chat, depth, isUnderProject) {
      const isLatest = all.latest.has(chat.id);
      return (
        <ChatRow
          chat={chat}
          depth={depth}
          age={age(now - chat.updatedAt)}
          place={isUnderProject ? agentOf(chat) : placeOf(chat)}
          overview={isLatest ? overviewOf(chat) : undefined}
          servers={isLatest ? servers.find((each) => each.chats.includes(chat.id))?.names.join(", ") : undefined}
          isSelected={ids?.includes(chat.id)}
          onSelect={maySelect ? toggle : undefined}
        />
      );
    },
    requests: <NeedsYou chats={groups.requests} />,
    actions: {
      review: !ids && <MergeButton chats={mergeable} className="-mr-1 mb-0.5 pointer-coarse:-mb-1" />,
      merged: <TidyButton chats={groups.merged} onTidy={setTidying} />,
    },
  };
  const afterNeeds = forEachHost((_own, host) => (
    <MergeQueue chats={shown} host={host} look={look} countUnmerged={countUnmerged} />
  ));
  return (
    <>
      {forEachHost(() => (
        <FollowHost onAgents={addAgents} />
      ))}
      <ScreenHeader />
      <div className="@container/home min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto max-w-7xl px-4 pt-1 pb-8 md:px-6">
          <div className="flex flex-wrap items-center gap-x-6 gap-y-3">
            <Headline
              chats={chats}
              groups={all}
              unmerged={unmerged}
              unstarted={unstarted}
              servers={servers.flatMap(({ names }) => names).length}
            />
            <div className="flex w-full gap-1 @2xl/home:w-80">
              <FilterField filter={filter} onFilter={setFilter} />
              {maySelect && (
                <Button
                  look="quiet"
                  className="-mr-1"
                  aria-pressed={!!ids}
                  onClick={() => setIds(ids ? undefined : [])}
                >
                  <ListChecks className="size-4" />
                  Select
                </Button>
              )}
            </div>
          </div>
          <FilterChips chats={chats} nameOf={projectOf} filter={filter} onFilter={setFilter} />
          <AbsentHosts status="refused" className="pt-3" />
          <div className="pt-3 empty:hidden">
            <KeptTexts />
          </div>
          {forEachHost(() => (
            <FailedSchedules onCount={countUnstarted} />
          ))}
          <div className="items-start gap-6 @5xl/home:flex">
            <div className="@container min-w-0 flex-1">
              <ChatSections groups={groups} look={{ ...look, afterNeeds }} isFiltered={shown !== chats} />
              {!shown.length && shown !== chats && <p className="px-1 pt-8 text-sm text-muted">No chat matches.</p>}
            </div>
            {/* This tells of a host as a whole: beside the list where there is room, and otherwise below it. */}
            <div className="shrink-0 empty:hidden @5xl/home:w-64">
              {forEachHost((own, host) => (
                <>
                  <ComingUp chats={own.filter((chat) => !saysWhen(chat))} host={host} look={look} />
                  <DevServers chats={own} host={host} look={look} onKnown={onServers} />
                  <AccountUsage chats={own} host={host} />
                </>
              ))}
            </div>
          </div>
          {!localStorage.getItem(PUSH_SLOT) && (
            <Link href={SETTINGS_PATH} className="mt-4 block px-1 py-3 text-sm text-accent md:hidden">
              Get a notification when an agent needs you
            </Link>
          )}
          {/* This comes last, so that a connection which comes and goes moves nothing. */}
          <AbsentHosts status="offline" className="pt-7" />
        </div>
      </div>
      <SelectionBar selected={selected} actions={actions} onClose={endSelection} />
      {!ids && <PhoneActions />}
      {tidying && <TidyDialog chats={tidying} onClose={() => setTidying(undefined)} />}
    </>
  );
}

function PhoneActions() {
  return (
    <nav
      aria-label="Actions"
      className="flex gap-1 border-t border-line px-3 pt-2 pb-[max(0.5rem,env(safe-area-inset-bottom))] md:hidden"
    >
      <Link href={SETTINGS_PATH} aria-label="Settings" className={TOOL}>
        <Settings className="size-5" />
      </Link>
      <Link href={SCHEDULES_PATH} aria-label="Schedules" className={TOOL}>
        <CalendarClock className="size-5" />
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
  );
}
