import type { SlashCommand } from "../../protocol/host.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { neutralFolder } from "../environment.ts";
import type { Fields } from "../fields.ts";
import type { AgentInspector } from "../inspector.ts";
import { type AppServer, withAppServer } from "./app-server.ts";
import type { Installation } from "./installation.ts";
import type { SettingsState } from "./thread-settings.ts";

export type CommandContext = {
  server: AppServer;
  threadId: string;
  cwd: string;
  settings: SettingsState;
  inspector: AgentInspector;
  enterPlan(): Promise<void>;
};

/** A command either starts a turn of Codex's, or resolves with its whole reply. */
export type Command = Omit<SlashCommand, "name"> &
  (
    | { start(context: CommandContext, words: string): Promise<unknown> }
    | { reply(context: CommandContext, words: string): Promise<string> }
  );

const review =
  (targetOf: (words: string) => Fields) =>
  ({ server, threadId }: CommandContext, words: string) =>
    server.call("review/start", { threadId, target: targetOf(words) });

/** Codex's own commands are part of its terminal UI, so each is made here from the app server's methods. */
const COMMANDS: Record<string, Command> = {
  compact: {
    description: "Summarise the conversation to free up context",
    start: ({ server, threadId }) => server.call("thread/compact/start", { threadId }),
  },
  review: {
    description: "Review the uncommitted changes, or what you describe",
    hint: "[instructions]",
    start: review((words) => (words ? { type: "custom", instructions: words } : { type: "uncommittedChanges" })),
  },
  "review-branch": {
    description: "Review the changes since a base branch",
    hint: "branch",
    start: review((branch) => ({ type: "baseBranch", branch })),
  },
  "review-commit": {
    description: "Review a commit",
    hint: "commit",
    start: review((sha) => ({ type: "commit", sha })),
  },
  plan: { description: "Switch to Plan", reply: ({ enterPlan }) => enterPlan().then(() => "") },
  goal: { description: "Set a goal for Codex to keep working on", hint: "[goal|pause|resume|clear]", reply: goal },
  rename: {
    description: "Name the session in Codex",
    hint: "name",
    reply: ({ server, threadId }, name) => server.call("thread/name/set", { threadId, name }).then(() => "Renamed."),
  },
  status: {
    description: "Show the session's settings",
    reply: async ({ settings: { model, effort, mode }, cwd, threadId }) =>
      bullets([
        `Model: ${model}`,
        `Effort: ${effort ?? "default"}`,
        `Mode: ${MODE_LABELS[mode]}`,
        `Folder: ${cwd}`,
        `Session: ${threadId}`,
      ]),
  },
  mcp: { description: "List the MCP servers", reply: mcpServers },
  skills: {
    description: "List the skills",
    reply: async ({ server, cwd }) =>
      bullets((await skillsIn(server, cwd)).map(({ name, description }) => `\`${name}\`: ${description}`)),
  },
};

export function commandIn(text: string): { command: Command; words: string } | undefined {
  const [, name = "", words = ""] = /^\/([\w-]+)(?:\s+|$)(.*)/s.exec(text) ?? [];
  const command = Object.hasOwn(COMMANDS, name) && COMMANDS[name];
  return command ? { command, words: words.trim() } : undefined;
}

/** `cwd` must be a trusted folder. */
export async function readCommands(installation: Installation, cwd: string | undefined): Promise<SlashCommand[]> {
  const place = { cwd: cwd ?? neutralFolder(installation), trusted: cwd !== undefined };
  const skills = await withAppServer(installation, (server) => skillsIn(server, place.cwd), place).catch(() => []);
  return [...Object.entries(COMMANDS).map(([name, { description, hint }]) => ({ name, description, hint })), ...skills];
}

/** Codex uses a skill whose name follows a `$` in the prompt. */
async function skillsIn(server: AppServer, cwd: string): Promise<SlashCommand[]> {
  const { data } = await server.call("skills/list", { cwds: [cwd] });
  const skills = data.flatMap((entry) => entry.skills).filter(({ enabled }) => enabled);
  return skills.map(({ name, description }) => ({ name: `$${name}`, description }));
}

async function goal({ server, threadId }: CommandContext, words: string): Promise<string> {
  if (words === "clear") await server.call("thread/goal/clear", { threadId });
  else if (words) {
    const objective = words === "pause" || words === "resume" ? undefined : words;
    await server.call("thread/goal/set", { threadId, objective, status: words === "pause" ? "paused" : "active" });
  }
  const { goal: current } = await server.call("thread/goal/get", { threadId });
  return current ? `Goal (${current.status}): ${current.objective}` : "There is no goal.";
}

async function mcpServers({ inspector }: CommandContext): Promise<string> {
  const servers = await inspector.mcpServers();
  return bullets(
    servers.map(({ name, state, error, tools }) => `${name} (${state}): ${error ?? (tools.join(", ") || "no tools")}`),
  );
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n") || "There are none.";
}
