import type { Client } from "../../client/client.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { SlashCommand } from "../../protocol/host.ts";
import { chatOverlay } from "../review/chat-overlay.ts";
import { overlay } from "../shell/commands.ts";
import { navigate, SESSIONS_PATH, SETTINGS_PATH } from "../shell/route.tsx";

/** A command with no `hint` takes no arguments. With some, it goes to the agent as it was typed. */
type AppCommand = SlashCommand & { run(client: Client, chat: Chat, args: string): unknown };

/** These commands open a dialog in Claude Code's terminal UI. The app carries them out itself. */
export const APP_COMMANDS: AppCommand[] = [
  {
    name: "add-dir",
    description: "Let the agent work in another folder too",
    hint: "[path]",
    run: (client, { id }, path) =>
      path ? client.call("chat/addFolder", { chat: id, path }) : chatOverlay.set("folders"),
  },
  {
    name: "fast",
    description: "Turn fast mode on or off",
    hint: "[on|off]",
    run: (client, { id, options }, args) => {
      const fast = options?.find((option) => /^fast(-mode)?$/.test(option.id));
      const value = args || (fast?.value === "on" ? "off" : "on");
      return client.call("chat/configure", { chat: id, option: { id: fast?.id ?? "Fast mode", value } });
    },
  },
  {
    name: "plan",
    description: "Switch to Plan",
    run: (client, { id }) => client.call("chat/setMode", { chat: id, mode: "plan" }),
  },
  { name: "mcp", description: "Show the MCP servers", run: () => chatOverlay.set("mcp") },
  { name: "context", description: "Show what fills the context", run: () => chatOverlay.set("context") },
  { name: "permissions", description: "Show and revoke rules", run: () => chatOverlay.set("ledger") },
  { name: "resume", description: "Continue a session from your terminal", run: () => navigate(SESSIONS_PATH) },
  { name: "theme", description: "Open the settings", run: () => navigate(SETTINGS_PATH) },
  { name: "help", description: "Show the keyboard shortcuts", run: () => overlay.set("shortcuts") },
];

export function appCommandIn(text: string): ((client: Client, chat: Chat) => unknown) | undefined {
  const [, name, args = ""] = /^\/(\S+)(?: +(.*))?$/.exec(text.trim()) ?? [];
  const command = APP_COMMANDS.find((each) => each.name === name && (each.hint || !args));
  return command && ((client, chat) => command.run(client, chat, args));
}
