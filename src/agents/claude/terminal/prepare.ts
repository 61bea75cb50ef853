import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Environment } from "../../agent.ts";
import type { Fields } from "../../fields.ts";
import type { TerminalLaunch, TerminalUi } from "../../terminal.ts";
import { claudeBinary } from "../binary.ts";
import { agentEnvironment } from "../environment.ts";
import { allowRulesOf, settingsInForce } from "../settings.ts";
import { turnsHooksOff } from "../setup.ts";
import { PERMISSION_MODES } from "../translate/modes.ts";
import { ClaudeArguments } from "./arguments.ts";
import { flagSettings, loadedSettings, ownSettings } from "./flag-settings.ts";
import { openHookListener } from "./hook-listener.ts";
import { writeMod } from "./mod.ts";
import { Observer } from "./observer.ts";

const SKIP_FLAGS = ["--dangerously-skip-permissions", "--allow-dangerously-skip-permissions"];

/** The command line and the hooks for one process of Claude Code's terminal UI. No settings file is changed. */
export async function prepareTerminal(
  env: Environment,
  launch: TerminalLaunch,
  changed: () => void,
): Promise<TerminalUi> {
  const { cwd, mode, sessionId, model, effort, rules } = launch;
  const given = new ClaudeArguments(launch.args);
  const args = launch.isFirst ? given : new ClaudeArguments(given.lasting());
  const command = claudeBinary();
  const own = await ownSettings(args);
  const loaded = await loadedSettings(env, cwd, args);
  const [_user, ...policies] = await settingsInForce(env, cwd, false);
  const observed = hooksRun(args, [...loaded, own], policies);
  // With this, Plan asks only because a hook makes it.
  const canSkip = mode.mode === "full" || (observed && (args.canSkipPermissions || mode.level === "full"));

  const picks = args.choosesSession && !args.has("--fork-session");
  const newSession = sessionId || picks ? undefined : (args.value("--session-id") ?? randomUUID());
  const allowRules = [
    ...allowRulesOf([...(await settingsInForce(env, cwd, true)), own]),
    ...args.values("--allowedTools", "--allowed-tools").flatMap((list) => list.match(/[^\s,(]+(\([^)]*\))?/g) ?? []),
  ];
  const door = await openHookListener((call) => observer.take(call));
  const session = sessionId ?? newSession;
  const observer = new Observer({ env, launch, session, observed, canSkip, allowRules, changed, door });
  await observer.ready;
  const settingsFile = join(door.folder, "settings.json");
  await writeFile(settingsFile, JSON.stringify(flagSettings(own, loaded, rules, door)), { mode: 0o600 });

  // Under this policy the flag would keep the UI from starting.
  const takesMod = observed && !policies.some(({ disableSideloadFlags }) => disableSideloadFlags);

  const flags = {
    "--plugin-dir": takesMod ? await writeMod(door, launch.draft !== "") : null,
    "--settings": settingsFile,
    // Left out, the mode would come from a settings file or the transcript. The person's word may be one that Reins lacks.
    "--permission-mode": args.value("--permission-mode") ?? PERMISSION_MODES[mode.mode],
    "--resume": sessionId,
    "--session-id": newSession,
    "--model": args.has("--model") ? null : model,
    "--effort": args.has("--effort") ? null : effort,
  };
  const kept = new ClaudeArguments(sessionId ? args.withoutSession() : picks ? args.withoutPrompt() : launch.args);
  return {
    command,
    args: [
      ...Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, value] : [])),
      ...(canSkip ? ["--allow-dangerously-skip-permissions"] : []),
      ...(launch.isFirst ? kept : args).without(...SKIP_FLAGS, "--settings", "--permission-mode", "--session-id"),
    ],
    // As the host does, so that the to-do list can be kept on either side.
    env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1", ...agentEnvironment(env), REINS_CHAT: launch.chatId },
    observer,
  };
}

/** Hooks that the person has turned off stay off, and ours with them. */
function hooksRun(args: ClaudeArguments, settings: Fields[], policies: Fields[]): boolean {
  if (args.has("--bare", "--safe-mode") || Object.assign({}, ...settings).disableAllHooks) return false;
  return !policies.some(turnsHooksOff);
}
