import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Refusal } from "../../../protocol/refusal.ts";
import { sandboxProblem } from "../../../system/sandbox.ts";
import type { Environment } from "../../agent.ts";
import type { Fields } from "../../fields.ts";
import type { TerminalLaunch, TerminalUi } from "../../terminal.ts";
import { claudeBinary } from "../binary.ts";
import { agentEnvironment } from "../environment.ts";
import { ChatFlags } from "../flags.ts";
import { preludeVariables, type Sandbox, sandboxFor } from "../sandbox.ts";
import { allowRulesOf, settingsBySource, settingsFiles, settingsInForce } from "../settings.ts";
import { turnsHooksOff } from "../setup.ts";
import { PERMISSION_MODES } from "../translate/modes.ts";
import { ClaudeArguments } from "./arguments.ts";
import { openHookListener } from "./hook-listener.ts";
import { writeMod } from "./mod.ts";
import { Observer } from "./observer.ts";
import { loadedSettings, uiSettings } from "./ui-settings.ts";

const SKIP_FLAGS = ["--dangerously-skip-permissions", "--allow-dangerously-skip-permissions"];

/**
 * Prepares the command line and the hooks for one process of Claude Code's terminal UI. No settings file is changed.
 */
export async function prepareTerminal(
  env: Environment,
  launch: TerminalLaunch,
  changed: () => void,
): Promise<TerminalUi> {
  const { cwd, mode, sessionId, model, effort } = launch;
  const given = new ClaudeArguments(launch.args);
  const args = launch.isFirst ? given.firstProcessOnly() : new ClaudeArguments([]);
  const chatFlags = new ChatFlags(launch.terminalArgs);
  if (chatFlags.refusal) throw new Refusal("unavailable", chatFlags.refusal);
  const command = claudeBinary();
  const own = chatFlags.settings;
  const loaded = await loadedSettings(env, cwd, chatFlags);
  const [_user, ...policies] = await settingsInForce(env, cwd, false);
  const observed = hooksRun(chatFlags, [...loaded, own], policies);
  // With this, Plan asks only because a hook makes it.
  const canSkip = mode.mode === "full" || (observed && (given.canSkipPermissions || mode.level === "full"));
  const sandbox = mode.level === "sandbox" ? await terminalSandbox(env, launch, chatFlags, observed) : undefined;

  const picks = args.choosesSession && !args.has("--fork-session");
  const newSession = sessionId || picks ? undefined : (args.value("--session-id") ?? randomUUID());
  const allowRules = allowRulesOf([...(await settingsInForce(env, cwd, true)), own]);
  const listener = await openHookListener((call) => observer.take(call));
  const session = sessionId ?? newSession;
  const observer = new Observer({
    env,
    launch,
    session,
    observed,
    canSkip,
    allowRules,
    confinement: sandbox?.confinement,
    changed,
    listener,
  });
  await observer.ready;
  const privateFile = async (name: string, content: string) => {
    await writeFile(join(listener.folder, name), content, { mode: 0o600 });
    return join(listener.folder, name);
  };
  const { mcpServers } = chatFlags;
  const promptFile = (flag: string) => {
    const text = chatFlags.value(`--${flag}`);
    return text === undefined ? null : privateFile(flag, text);
  };

  // Under this policy the flag would keep the UI from starting.
  const takesMod = observed && !policies.some(({ disableSideloadFlags }) => disableSideloadFlags);

  const flags = {
    // These go in files, as a command line is short and other users can read it.
    "--mcp-config": mcpServers && (await privateFile("mcp.json", JSON.stringify({ mcpServers }))),
    "--system-prompt-file": await promptFile("system-prompt"),
    "--append-system-prompt-file": await promptFile("append-system-prompt"),
    "--settings": await privateFile(
      "settings.json",
      JSON.stringify(uiSettings(own, loaded, launch, listener, sandbox?.settings)),
    ),
    // Left out, the mode would come from a settings file or the transcript. The person's word may be one that Reins lacks.
    "--permission-mode": args.value("--permission-mode") ?? PERMISSION_MODES[mode.mode],
    "--resume": sessionId,
    "--session-id": newSession,
    "--model": args.has("--model") ? null : model,
    "--effort": args.has("--effort") ? null : effort,
  };
  // A process that only picks a session is started again on that session's chat, and gets the prompt then.
  const once = new ClaudeArguments(sessionId ? args.withoutSession() : picks ? args.without("", "--") : args.without());
  return {
    command,
    args: [
      ...(takesMod ? ["--plugin-dir", await writeMod(listener, launch.draft !== "")] : []),
      ...chatFlags.without("--settings", "--allowedTools", "--mcp-config", "--system-prompt", "--append-system-prompt"),
      ...Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, value] : [])),
      ...(canSkip ? ["--allow-dangerously-skip-permissions"] : []),
      ...once.without(...SKIP_FLAGS, "--permission-mode", "--session-id"),
    ],
    // The host sets the same, so that the to-do list can be kept on either side.
    env: {
      CLAUDE_CODE_ENABLE_TODO_TOOLS: "1",
      ...agentEnvironment(env),
      ...launch.variables,
      ...(sandbox && preludeVariables(env, cwd)),
      REINS_CHAT: launch.chatId,
    },
    observer,
  };
}

/** A UI keeps the sandbox that it starts with, so only hooks can make it ask once it is in a narrower mode. */
async function terminalSandbox(
  env: Environment,
  launch: TerminalLaunch,
  flags: ChatFlags,
  observed: boolean,
): Promise<Sandbox> {
  const problem = observed ? await sandboxProblem(env) : "It needs hooks there, which are turned off.";
  if (problem) throw new Refusal("unavailable", `Sandbox is not available in the terminal UI. ${problem}`);
  return sandboxFor(
    env,
    { cwd: launch.cwd, extraFolders: launch.extraFolders },
    await settingsBySource(await settingsFiles(env, launch.cwd, true), flags),
  );
}

/** Hooks that the person has turned off stay off, and ours with them. */
function hooksRun(flags: ChatFlags, settings: Fields[], policies: Fields[]): boolean {
  if (flags.turnsCustomizationOff || Object.assign({}, ...settings).disableAllHooks) return false;
  return !policies.some(turnsHooksOff);
}
