import { join } from "node:path";
import type { Environment, RunSettings } from "../../agent.ts";
import type { Fields } from "../../fields.ts";
import { configFolder } from "../environment.ts";
import { isFast } from "../fast-mode.ts";
import { flagSettings } from "../flag-settings.ts";
import type { ChatFlags } from "../flags.ts";
import { disarmedHooks } from "../rival-hooks.ts";
import { opensFolder } from "../sandbox-settings.ts";
import { projectRoot, readSettings } from "../settings.ts";
import type { HookListener } from "./hook-listener.ts";

/** This is about 24 days, the most that a timer can hold. */
const LONGEST_S = 2_147_000;
const REPORTED_EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "UserPromptExpansion",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "PostModelSwitch",
  "DirectoryAdded",
  "Stop",
  "Interrupt",
];

/** Returns the person's and the folder's settings that this process will load, weakest first. */
export function loadedSettings(env: Environment, cwd: string, flags: ChatFlags): Promise<Fields[]> {
  const files = {
    user: [join(configFolder(env), "settings.json")],
    project: [join(cwd, ".claude", "settings.json")],
    local: [...new Set([cwd, projectRoot(cwd) ?? cwd])].map((at) => join(at, ".claude", "settings.local.json")),
  };
  const loaded = flags.settingSources.flatMap((source) => files[source]);
  return Promise.all(loaded.map(readSettings));
}

export function uiSettings(
  own: Fields,
  loaded: Fields[],
  launch: RunSettings,
  listener: HookListener,
  sandbox?: Fields,
): Fields {
  // A call must not go ahead if this hook fails.
  const guards = [{ hooks: [{ ...listener.hook(), onFailure: "block" }] }];
  // These matter where a policy keeps the mod out. An ask rule would not do, as it stops a device's answer too.
  const rivals = (event: string) => [...loaded, own].flatMap((settings) => disarmedHooks(settings, event));
  const added: Record<string, Fields[]> = {
    ...Object.fromEntries(REPORTED_EVENTS.map((event) => [event, [{ hooks: [listener.hook()] }]])),
    PreToolUse: [...rivals("PreToolUse"), ...guards],
    PreSkillShellCommand: guards,
    PermissionRequest: [...rivals("PermissionRequest"), { hooks: [{ ...listener.hook(), timeout: LONGEST_S }] }],
  };
  const allow = launch.rules.filter((rule) => !sandbox || !opensFolder(rule));
  const settings = flagSettings(own, { allow, folders: launch.extraFolders, hooks: added, sandbox });
  const fastMode = isFast(launch.options);
  // Only the terminal UI can put a message from another session to a person.
  return { ...settings, ...(fastMode !== undefined && { fastMode }), crossSessionInbound: "hold" };
}
