import {
  memo,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import type { ChatHandle } from "../../client/client.ts";
import type { ChatView } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { BranchHeader, BranchNotes } from "../branch/entry-points.tsx";
import { ChangesButton, ChangesProvider } from "../changes/entry-points.tsx";
import { Composer } from "../composer/composer.tsx";
import { LeftoverDrafts } from "../composer/leftover-drafts.tsx";
import { Queue } from "../composer/queue.tsx";
import { useClient, useConnection, useHomeFolder, useHostLabel, useStore } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { RoleGate, RoleNote } from "../connection/role-gate.tsx";
import { useQuery } from "../connection/use-query.ts";
import { KeptTexts } from "../pairing/kept-texts.tsx";
import { RequestDock } from "../requests/request-dock.tsx";
import { ChatOverlays, TimeLimitBar } from "../review/overlays.tsx";
import { FullMessage } from "../shell/full-message.tsx";
import { Link, NEW_CHAT_PATH } from "../shell/route.tsx";
import { ScreenHeader } from "../shell/screen-header.tsx";
import { withTilde } from "../text/paths.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { type Rewinding, TurnActions } from "../timeline/turn-actions.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Progress } from "../ui/progress.tsx";
import { useAction } from "../ui/use-action.ts";
import { Announcer } from "./announcer.tsx";
import { ChatAlerts } from "./chat-alerts.tsx";
import { ChatMenu } from "./chat-menu.tsx";
import { FamilyBar } from "./family-bar.tsx";
import { ForkSource } from "./fork-source.tsx";
import { paced } from "./paced.ts";
import { RewindDialog } from "./rewind-dialog.tsx";
import { Tasks } from "./tasks.tsx";
import { TerminalBar } from "./terminal-bar.tsx";
import { Todos } from "./todos.tsx";
import { useFork } from "./use-fork.tsx";

const LaterList = onDemand(() => import("../schedules/later-list.tsx"));
const ChatRelation = onDemand(() => import("../attempts/chat-relation.tsx"));

export const ChatScreen = memo(({ id }: { id: string }) => {
  const client = useClient();
  const [handle, setHandle] = useState<ChatHandle>();
  const [resets, setResets] = useState(0);
  // A chat that has arrived already is then in the first frame.
  useLayoutEffect(() => {
    const opened = client.openChat(id, ({ type }) => {
      if (type !== "text" && type !== "commit") view.flush();
      if (type === "reset" || type === "window") setResets((count) => count + 1);
    });
    const view = paced(opened.view);
    setHandle({ ...opened, view });
    return () => {
      view.stop();
      opened.close();
    };
  }, [client, id]);
  return handle && <ChatOrReason handle={handle} resets={resets} />;
});

type Props = { handle: ChatHandle; resets: number };

function ChatOrReason(props: Props) {
  const { get, subscribe } = props.handle.view;
  const chat = useSyncExternalStore(subscribe, () => get()?.chat);
  const lastNotice = useSyncExternalStore(subscribe, () => get()?.items.findLast(({ kind }) => kind === "notice")?.id);
  const error = useStore(props.handle.error);
  const { status, reason } = useConnection();
  const isOffline = status === "offline";
  if (chat && !error) {
    return (
      <ChangesProvider chat={chat} lastNotice={lastNotice}>
        <OpenChat {...props} chat={chat} />
      </ChangesProvider>
    );
  }
  const wasShown = props.resets > 0;
  return (
    <>
      <ScreenHeader />
      {wasShown && error?.reason === "not-found" ? (
        <FullMessage title="This chat was deleted">
          <Link href={NEW_CHAT_PATH} className="text-accent hover:underline">
            Start a new chat
          </Link>
          <KeptTexts />
        </FullMessage>
      ) : error ? (
        <FullMessage title="This chat can't be opened">{error.message}</FullMessage>
      ) : (
        isOffline && <FullMessage title="This chat will open once you are connected">{reason}</FullMessage>
      )}
    </>
  );
}

/** The parts that are drawn again as items change. The rest of the screen depends on the chat's state alone. */
function WithView({ handle, children }: { handle: ChatHandle; children(view: ChatView): ReactNode }) {
  const view = useStore(handle.view);
  return view && children(view);
}

/** By itself, as it follows the list of hosts, which changes with every chat. */
function Place({ chat, agent }: { chat: Chat; agent: string | false | undefined }) {
  const host = useHostLabel()(chat.id);
  const folder = withTilde(useHomeFolder(), chat.worktree?.source ?? chat.cwd);
  const parts = [host, agent, chat.archived && chat.worktree?.branch, folder];
  return <p className="truncate text-xs text-muted md:max-w-2/5 md:shrink-0">{parts.filter(Boolean).join(" · ")}</p>;
}

function OpenChat({ handle, resets, chat }: Props & { chat: Chat }) {
  const agents = useQuery("agent/list", {}).value;
  const mayDrive = useMay("drive");
  const menuAction = useAction();
  const { forking, fork, consent } = useFork(chat.id);
  const [rewinding, setRewinding] = useState<Rewinding>();
  // Kept the same, or every turn's buttons would be drawn again with each change of state.
  const turnActions = useMemo(() => ({ fork, rewind: setRewinding }), [forking.action.busy]);
  const { modes: offers = [], steers = true, name } = agents?.find(({ id }) => id === chat.agent) ?? {};
  const others = agents?.filter(({ id, missing }) => id !== chat.agent && !missing) ?? [];
  // On a short screen a request takes the room that it needs, and the rest of the dock scrolls below it.
  const dock = useRef<HTMLDivElement>(null);
  const request = chat.requests[0]?.id;
  useEffect(() => {
    dock.current?.scrollTo({ top: 0 });
  }, [request]);
  return (
    <>
      <ScreenHeader
        status={<BranchHeader chat={chat} action={menuAction} />}
        actions={
          <>
            <ChangesButton />
            <ChatMenu
              chat={chat}
              action={menuAction}
              others={others}
              onFork={(agent, worktree) => fork(undefined, agent, worktree)}
            />
          </>
        }
      >
        <h1 className="truncate text-sm font-semibold">{chat.title}</h1>
        <Place chat={chat} agent={others.length > 0 && name} />
      </ScreenHeader>
      {(chat.race || chat.reviews) && <ChatRelation chat={chat} />}
      {chat.forkedFrom && <ForkSource {...chat.forkedFrom} />}
      <FamilyBar chat={chat} />
      <WithView handle={handle}>{({ seq }) => <ChatOverlays chat={chat} seq={seq} offers={offers} />}</WithView>
      <TurnActions value={mayDrive ? turnActions : undefined}>
        {/* After a reset or a jump, the rows' heights and the reader's place mean nothing. */}
        <WithView handle={handle}>{(view) => <Timeline key={resets} view={view} handle={handle} />}</WithView>
      </TurnActions>
      <Announcer chat={chat} />
      {consent}
      {rewinding && <RewindDialog {...rewinding} chat={chat} onClose={() => setRewinding(undefined)} />}
      <div
        ref={dock}
        className={`column flex max-h-[82%] min-h-0 flex-col gap-2 pb-[max(0.75rem,var(--safe-bottom,env(safe-area-inset-bottom)))] max-md:px-2 md:pb-4 ${request ? "short:max-h-none short:overflow-y-auto short:pt-1 short:*:shrink-0" : ""}`}
      >
        <Todos todos={chat.todos} crowded={chat.requests.length > 0} />
        <RoleGate needs="drive">
          <Tasks chat={chat} />
          <ChatAlerts chat={chat} onFork={() => fork()} />
          {chat.terminal && <TerminalBar chat={chat} terminal={chat.terminal} onFork={() => fork()} />}
        </RoleGate>
        <BranchNotes chat={chat} action={menuAction} />
        {forking.action.busy && <Progress label="Forking" fraction={forking.fraction} />}
        <ActionError action={forking.action} />
        <ActionError action={menuAction} />
        <div className="flex min-h-0 flex-col gap-2 empty:hidden short:order-first short:max-h-full">
          <RequestDock chat={chat} offers={offers} />
        </div>
        {chat.timeLimits?.[0] && chat.requests[0]?.kind !== "plan" && (
          <TimeLimitBar chat={chat} limit={chat.timeLimits[0]} />
        )}
        {mayDrive && <LeftoverDrafts chat={chat} />}
        {chat.later && <LaterList chat={chat} />}
        <Queue chat={chat} steers={steers} />
        {mayDrive ? (
          <Composer chat={chat} offers={offers} steers={steers} />
        ) : (
          <RoleNote lead={`Mode: ${MODE_LABELS[chat.mode]}.`} action="send messages" />
        )}
      </div>
    </>
  );
}
