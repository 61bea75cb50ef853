import { randomBytes } from "node:crypto";
import { dataPaths } from "../../../client/paths.ts";
import { guideFile } from "../../children-guide.ts";
import { jsonVariable } from "../../environment.ts";
import { fieldsOf } from "../../fields.ts";
import type { Profile } from "../profile.ts";

/**
 * `*_*` covers MCP tools and paths outside the folder. A subagent has its own permissions, and would not ask.
 * The last rule that matches wins, and under a plain name these would take the place of the person's own, however early.
 */
const GUARDED = { "bash*": "ask", "webfetch*": "ask", "*_*": "ask", "task*": "deny" };

/** OpenCode's modes are its "agents". None of them asks, not even `plan` before a command. */
const AGENTS = {
  plan: { permission: { ...GUARDED, "edit*": "deny" } },
  "reins-ask": { mode: "primary", permission: { ...GUARDED, "edit*": "ask" } },
  "reins-edits": { mode: "primary", permission: GUARDED },
};

const ALL_SESSIONS =
  "SELECT id AS sessionId, directory AS cwd, title, time_updated AS updatedAt FROM session " +
  "WHERE parent_id IS NULL ORDER BY time_updated DESC LIMIT 1000";

export const opencode: Profile = {
  id: "opencode",
  name: "OpenCode",
  command: "opencode",
  args: ["acp"],
  builtIn: true,
  fixes: { install: "Run `npm install -g opencode-ai`.", signIn: "Run `opencode auth login`." },
  modes: {
    plan: { options: { mode: "plan" }, summary: "Can't edit, and commands ask first. No subagents." },
    ask: { options: { mode: "reins-ask" }, summary: "Reads freely. Edits and commands ask first. No subagents." },
    edits: { options: { mode: "reins-edits" }, summary: "Edits files here unasked. Commands ask first. No subagents." },
    full: { options: { mode: "build" }, summary: "Runs anything that your OpenCode settings allow, unasked." },
  },
  folderConfig: ["opencode.json", "opencode.jsonc", ".opencode"],
  environment(env, distrusted) {
    const config = jsonVariable(env, "OPENCODE_CONFIG_CONTENT");
    const instructions = [guideFile(dataPaths(env).home), config.instructions ?? []].flat();
    return {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        ...config,
        instructions,
        agent: { ...fieldsOf(config.agent), ...AGENTS },
      }),
      // `opencode acp` also serves its whole API on a loopback port, by default to anyone.
      OPENCODE_SERVER_PASSWORD: randomBytes(32).toString("hex"),
      ...(distrusted.length > 0 && { OPENCODE_DISABLE_PROJECT_CONFIG: "1" }),
    };
  },
  sideChannel: async () => (await import("./opencode-subagents.ts")).subagentChannel(),
  commandGuard: { args: ["debug", "config"], whyNeedsFull },
  quirks: {
    uniqueIds: true,
    modelsNeedSignIn: true,
    effortsByModel: true,
    listArgs: ["db", ALL_SESSIONS, "--format", "json"],
    deleteArgs: ["session", "delete"],
    unusedTitle: /^New session - \d{4}-/,
  },
};

function whyNeedsFull(command: string, settings: unknown): string | undefined {
  if (!settings) return `OpenCode did not print its settings, so Reins can't tell what /${command} would do unasked.`;
  const builtIn = { subtask: command === "review" };
  const { agent, subtask } = fieldsOf(fieldsOf(fieldsOf(settings).command)[command] ?? builtIn);
  if (subtask) return `/${command} runs in a subagent of OpenCode's, which would not ask. It needs Full access.`;
  if (!agent || agent === "plan") return undefined;
  return `/${command} runs as OpenCode's agent "${agent}", which would not ask. It needs Full access.`;
}
