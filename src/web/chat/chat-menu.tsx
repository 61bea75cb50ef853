import {
  Archive,
  ArchiveRestore,
  Braces,
  ChartPie,
  Check,
  Ellipsis,
  FileDown,
  FolderPlus,
  Gauge,
  GitFork,
  Mail,
  Moon,
  Pencil,
  Pin,
  Plug,
  ScrollText,
  Search,
  Trash2,
  Wrench,
} from "lucide-react";
import { useState } from "react";
import { isWorking } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { AgentInfo } from "../../protocol/host.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { chatOverlay } from "../review/chat-overlay.ts";
import { overlay } from "../shell/commands.ts";
import { navigate } from "../shell/route.tsx";
import { openPanel } from "../side-panel/open-panel.ts";
import { TABS, useTabs } from "../side-panel/tabs.ts";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import type { MenuAction } from "../ui/menu.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { TextInput } from "../ui/text-field.tsx";
import type { Action } from "../ui/use-action.ts";

const ActionMenu = onDemand(() => import("../ui/action-menu.tsx"));
const ArchiveDialog = onDemand(() => import("../changes/archive-dialog.tsx"));
const CommandsDialog = onDemand(() => import("../commands/commands-dialog.tsx"));
const ChatBudget = onDemand(() => import("../unattended/chat-budget.tsx"));
const DeleteDialog = onDemand(() => import("../changes/delete-dialog.tsx"));

/** `others` are the agents that the chat can be forked to. */
type Props = { chat: Chat; action: Action; others: AgentInfo[]; onFork(agent?: string, worktree?: boolean): void };

export function ChatMenu({ chat, action, others, onFork }: Props) {
  const client = useClient();
  const [trigger, setTrigger] = useState<HTMLElement>();
  const [asking, setAsking] = useState<"rename" | "commands" | "budget" | "delete" | "archive">();
  const [title, setTitle] = useState("");
  const target = { chat: chat.id };
  const mayDrive = useMay("drive");
  const mayDelete = useMay("person");
  const close = () => setAsking(undefined);

  const mark = (marks: { pinned?: boolean; unread?: boolean }) =>
    action.run(() => client.call("chat/mark", { ...target, ...marks }));
  const search: MenuAction = { name: "Search", Icon: Search, run: () => overlay.set("palette") };
  const download = (format: "markdown" | "json") =>
    action.run(async () => (await import("./download.ts")).downloadChat(client, chat, format));
  const exports: MenuAction[] = [
    { name: "Ledger", Icon: ScrollText, run: () => chatOverlay.set("ledger") },
    { name: "Export as Markdown", Icon: FileDown, run: () => download("markdown") },
    { name: "Export as JSON", Icon: Braces, run: () => download("json") },
  ];
  const agent = useQuery("agent/list", {}).value?.find(({ id }) => id === chat.agent);
  const panels: MenuAction[] = [
    ...(agent?.takesExtraFolders
      ? [{ name: "Extra folders…", Icon: FolderPlus, run: () => chatOverlay.set("folders") }]
      : []),
    ...(agent?.inspectable
      ? [
          { name: "MCP servers", Icon: Plug, run: () => chatOverlay.set("mcp") },
          { name: "Context", Icon: ChartPie, run: () => chatOverlay.set("context") },
        ]
      : []),
  ];
  const unattended: MenuAction[] = [
    {
      name: chat.autoCheck ? "Stop checking each turn" : "Check each turn",
      Icon: Check,
      run: () => action.run(() => client.call("chat/setCheck", { ...target, check: chat.autoCheck ? null : {} })),
    },
    { name: "Budget…", Icon: Gauge, run: () => setAsking("budget") },
  ];
  // Changes has a button of its own.
  const tabs = useTabs().filter((id) => id !== "changes");
  const groups: MenuAction[][] = [
    [search, ...tabs.map((id) => ({ name: TABS[id].name, Icon: TABS[id].Icon, run: () => openPanel(id) }))],
    [
      {
        name: "Rename…",
        Icon: Pencil,
        run: () => {
          setTitle(chat.title);
          setAsking("rename");
        },
      },
      { name: chat.pinned ? "Unpin" : "Pin", Icon: Pin, run: () => mark({ pinned: !chat.pinned }) },
      {
        name: "Mark unread",
        Icon: Mail,
        run() {
          // A chat that stays on screen would be read again at once.
          navigate("/");
          void mark({ unread: true });
        },
      },
      { name: "Project commands…", Icon: Wrench, run: () => setAsking("commands") },
      ...(mayDelete ? unattended : []),
      { name: "Fork", Icon: GitFork, run: () => onFork() },
      { name: "Fork into a worktree", Icon: GitFork, run: () => onFork(undefined, true) },
      ...others.map(({ id, name }) => ({ name: `Fork to ${name}`, Icon: GitFork, run: () => onFork(id) })),
      {
        name: chat.agentPid ? "Sleep now" : "Asleep",
        Icon: Moon,
        disabled: !chat.agentPid,
        run: () => action.run(() => client.call("chat/sleep", target)),
      },
    ],
    [...panels, ...exports],
    [
      {
        name: chat.archived ? "Unarchive" : isWorking(chat) ? "Stop and archive" : "Archive",
        Icon: chat.archived ? ArchiveRestore : Archive,
        run: () =>
          chat.worktree && !chat.archived
            ? setAsking("archive")
            : action.run(() => client.call("chat/archive", { ...target, archived: !chat.archived })),
      },
      {
        name: mayDelete ? "Delete…" : "Delete (needs the Full role)",
        Icon: Trash2,
        danger: true,
        disabled: !mayDelete,
        run: () => setAsking("delete"),
      },
    ],
  ];

  return (
    <>
      <Button
        look="quiet"
        square
        aria-label="Chat menu"
        aria-haspopup="menu"
        aria-expanded={!!trigger}
        onPointerEnter={ActionMenu.preload}
        onFocus={ActionMenu.preload}
        onClick={(event) => setTrigger(event.currentTarget)}
        className="-mr-2"
      >
        <Ellipsis className="size-4" />
      </Button>
      {trigger && (
        <ActionMenu
          label="Chat menu"
          groups={mayDrive ? groups : [[search], exports]}
          trigger={trigger}
          onClose={() => setTrigger(undefined)}
        />
      )}
      {asking === "rename" && (
        <ConfirmDialog
          label="Rename this chat"
          confirm="Rename"
          blocked={!title.trim()}
          onConfirm={() => client.call("chat/rename", { ...target, title })}
          onClose={close}
        >
          <TextInput label="Title" value={title} onValue={setTitle} onFocus={(event) => event.target.select()} />
        </ConfirmDialog>
      )}
      {asking === "commands" && <CommandsDialog path={chat.worktree?.source ?? chat.cwd} onClose={close} />}
      {asking === "budget" && <ChatBudget chat={chat} onClose={close} />}
      {asking === "archive" && <ArchiveDialog chat={chat} onClose={close} />}
      {asking === "delete" && <DeleteDialog chat={chat} onClose={close} />}
    </>
  );
}
