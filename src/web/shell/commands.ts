import { createStore } from "../../client/store.ts";
import type { Chat } from "../../protocol/chat.ts";
import { inListOrder } from "../home/groups.ts";
import {
  chatPath,
  isStepping,
  NEW_CHAT_PATH,
  navigate,
  SCHEDULES_PATH,
  SESSIONS_PATH,
  SETTINGS_PATH,
} from "./route.tsx";

export const MOD = /Mac|iP/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export const overlay = createStore<"palette" | "shortcuts" | undefined>(undefined);

/** `key` works alone outside a text field, and `modKey` with Ctrl or ⌘ anywhere. */
export type Command = { name: string; key?: string; modKey?: string; run(chats: Chat[]): void };

export const OPEN_PALETTE: Command = { name: "Search and commands", modKey: "k", run: () => toggle("palette") };

/** The keys, the palette and the help sheet all read this table. */
export const COMMANDS: Command[] = [
  { name: "New chat", key: "n", run: () => navigate(NEW_CHAT_PATH) },
  { name: "Home", key: "h", run: () => navigate("/") },
  {
    name: "Next chat that needs you or is unread",
    key: "u",
    run: (chats) => step(inListOrder(chats).filter(wantsAttention), 1),
  },
  { name: "Schedules", run: () => navigate(SCHEDULES_PATH) },
  { name: "Settings", key: ",", run: () => navigate(SETTINGS_PATH) },
  { name: "Keyboard shortcuts", key: "?", modKey: "/", run: () => toggle("shortcuts") },
  { name: "Next chat", key: "j", run: (chats) => step(steadyOrder(chats), 1) },
  { name: "Previous chat", key: "k", run: (chats) => step(steadyOrder(chats), -1) },
  {
    name: "Write a message",
    key: "m",
    run: () => document.querySelector<HTMLElement>("[aria-label=Message]")?.focus(),
  },
  { name: "Terminal sessions", run: () => navigate(SESSIONS_PATH) },
];

function toggle(name: "palette" | "shortcuts"): void {
  overlay.set(overlay.get() === name ? undefined : name);
}

function wantsAttention(chat: Chat): boolean {
  return chat.status === "waiting" || chat.unread;
}

let order: Chat[] = [];

/** Reading a chat moves it in the list, so a run of steps keeps the order that it began with. */
function steadyOrder(chats: Chat[]): Chat[] {
  const now = inListOrder(chats);
  const before = new Set(order.map(({ id }) => id));
  if (!isStepping() || now.length !== before.size || now.some(({ id }) => !before.has(id))) order = now;
  return order;
}

function step(chats: Chat[], by: number): void {
  const paths = chats.map(({ id }) => chatPath(id));
  const index = paths.indexOf(location.pathname);
  const next = paths.at(index < 0 ? Math.min(by, 0) : (index + by) % paths.length);
  if (next) navigate(next, { stepping: true });
}
