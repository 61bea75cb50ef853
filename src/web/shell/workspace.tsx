import { type ReactNode, useEffect, useRef } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { ChatScreen } from "../chat/chat-screen.tsx";
import { HostContext, useAllChats, useChats, useHosts, useStore } from "../connection/context.ts";
import { chosenHost, type HostState, ownerOf } from "../connection/hosts.ts";
import { keptTexts } from "../connection/kept-text.ts";
import { countRequests, justRead } from "../home/groups.ts";
import { FollowOverviews } from "../home/overviews.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { useMedia } from "../ui/use-media.ts";
import { Boundary } from "./boundary.tsx";
import { overlay } from "./commands.ts";
import { FullMessage, Loading } from "./full-message.tsx";
import { Link, NEW_CHAT_PATH, type Route, useRoute } from "./route.tsx";
import { ScreenHeader } from "./screen-header.tsx";
import { Sidebar } from "./sidebar.tsx";
import { useOnScreen, useRequestCount } from "./use-attention.ts";
import { useShortcuts } from "./use-shortcuts.ts";

const NewChat = onDemand(async () => ({ default: (await import("../new-chat/new-chat.tsx")).NewChat }), <Loading />);
const HomeScreen = onDemand(() => import("../home/home-screen.tsx"), <Loading />);
const RaceScreen = onDemand(() => import("../attempts/race-screen.tsx"), <Loading />);
const SchedulesScreen = onDemand(() => import("../schedules/schedules-screen.tsx"), <Loading />);
const SessionsScreen = onDemand(() => import("../sessions/sessions-screen.tsx"), <Loading />);
const SettingsScreen = onDemand(() => import("../settings/settings-screen.tsx"), <Loading />);
const OVERLAYS = {
  palette: onDemand(() => import("../palette/palette.tsx")),
  shortcuts: onDemand(() => import("../palette/shortcut-sheet.tsx")),
};

// The first screen is fetched during the handshake, so that it does not wait twice.
if (location.pathname === "/") HomeScreen.preload();
if (location.pathname === NEW_CHAT_PATH) NewChat.preload();

const TITLES = {
  home: "Home",
  new: "New chat",
  chat: "Chat",
  race: "Attempts",
  schedules: "Schedules",
  sessions: "Terminal sessions",
  settings: "Settings",
  unknown: "Not found",
};

/** A wide window shows the list of chats beside the screen. In a narrow one, Home is the list. */
export function Workspace({ fallback }: { fallback: HostState }) {
  const hosts = useHosts();
  const chats = useAllChats();
  const chosen = useStore(chosenHost);
  const asked = useRoute();
  const isHomeEmpty = !useStore(keptTexts).length && !chats.length && hosts.length < 2;
  const route: Route = asked.screen === "home" && isHomeEmpty ? { screen: "new" } : asked;
  const owner = "id" in route ? ownerOf(route.id) : undefined;
  const host = owner ?? hosts.find(({ link, chats }) => link.key === chosen && chats) ?? fallback;
  const isUnplaced = route.screen === "chat" && !owner?.chats && hosts.length > 1;
  const place = route.screen === "chat" ? route.id : route.screen;
  const open = chats.find((chat) => chat.id === place);
  const title = open?.title ?? TITLES[route.screen];
  const requests = countRequests(chats);
  useRequestCount(requests, title);
  useOnScreen(host, open);
  useShortcuts();
  useEffect(() => {
    if (open?.unread) justRead.set(place);
    else if (justRead.get() !== place) justRead.set(undefined);
  }, [place, open?.unread]);

  const main = useRef<HTMLElement>(null);
  // A screen reader then names the new screen. One that has taken the focus itself keeps it.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [place]);

  const isWide = useMedia("(min-width: 48rem)");
  const shown = useStore(overlay);
  const Overlay = shown && OVERLAYS[shown];
  return (
    <HostContext value={host.link}>
      {hosts.map(({ link }) => (
        <HostContext key={link.key} value={link}>
          <FollowOverviews />
        </HostContext>
      ))}
      <div className="flex h-full flex-col pt-[env(safe-area-inset-top)] pr-[env(safe-area-inset-right)] pl-[env(safe-area-inset-left)]">
        <button
          type="button"
          onClick={() => main.current?.focus()}
          className="fixed top-2 left-2 z-10 rounded-lg bg-raised px-3 py-2 text-sm not-focus:sr-only max-md:hidden"
        >
          Skip the list of chats
        </button>
        <div className="flex min-h-0 flex-1">
          {isWide && <Sidebar chats={chats} />}
          <main ref={main} tabIndex={-1} aria-label={title} className="flex min-w-0 flex-1 flex-col outline-none">
            <Boundary key={route.screen === "home" ? place : `${place} ${host.link.key}`}>
              {isUnplaced ? <Unplaced hosts={hosts} /> : <Screen route={route} chats={chats} />}
            </Boundary>
          </main>
        </div>
        <p aria-live="polite" className="sr-only">
          {requests > 0 && `Open requests: ${requests}`}
        </p>
        {Overlay && (
          <Boundary key={shown} onClose={() => overlay.set(undefined)}>
            <Overlay onClose={() => overlay.get() === shown && overlay.set(undefined)} />
          </Boundary>
        )}
      </div>
    </HostContext>
  );
}

/** No host lists the chat that the address names. */
function Unplaced({ hosts }: { hosts: HostState[] }) {
  if (hosts.some(({ status, chats }) => !chats && (status === "connecting" || status === "online"))) return <Loading />;
  const absent = hosts.filter(({ status }) => status !== "online").map(({ name }) => name);
  return (
    <DeadEnd title="This chat can't be opened">
      <p>
        {absent.length
          ? `It may be on a host that is not connected: ${absent.join(", ")}.`
          : "None of your hosts has it."}
      </p>
    </DeadEnd>
  );
}

function DeadEnd({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <>
      <ScreenHeader />
      <FullMessage title={title}>
        {children}
        <Link href="/" className="text-accent underline">
          Go to Home
        </Link>
      </FullMessage>
    </>
  );
}

function Screen({ route, chats }: { route: Route; chats: Chat[] }) {
  const ownChats = useChats() ?? [];
  switch (route.screen) {
    case "home":
      return <HomeScreen chats={chats} />;
    case "chat":
      return <ChatScreen id={route.id} />;
    case "race":
      return <RaceScreen id={route.id} />;
    case "new":
      return <NewChat chats={ownChats} />;
    case "schedules":
      return <SchedulesScreen />;
    case "sessions":
      return <SessionsScreen />;
    case "settings":
      return <SettingsScreen />;
    case "unknown":
      return <DeadEnd title="There is nothing at this address" />;
  }
}
