import { stat } from "node:fs/promises";
import type { Query } from "@anthropic-ai/claude-agent-sdk";
import type { Failure } from "../../protocol/chat.ts";
import type { ModeOffer } from "../../protocol/host.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { Environment, Launch, RunSettings } from "../agent.ts";
import { type Fields, fieldsOf } from "../fields.ts";
import type { Setup } from "./checkpoint.ts";
import { type Additions, flagSettings } from "./flag-settings.ts";
import { ChatFlags } from "./flags.ts";
import { GUARDED_TOOLS, type Guard } from "./guard.ts";
import { guardHooks } from "./hooks/guard-hooks.ts";
import { folderInstructions } from "./instructions.ts";
import { disarmedCallHooks, disarmedHooks } from "./rival-hooks.ts";
import { type Sandbox, sandboxFor } from "./sandbox.ts";
import { opensFolder } from "./sandbox-settings.ts";
import {
  allowRulesOf,
  configFiles,
  folderAllowRules,
  offeredModes,
  settingsBySource,
  settingsFiles,
  settingsInForce,
} from "./settings.ts";
import { overriddenInPlan } from "./translate/rules.ts";

/** A person has allowed these for the chat. */
export type ChatAccess = { rules: string[]; folders: string[] };

/** What the settings files and the chat's flags make of a process. */
export type ResolvedSettings = {
  setup: Setup;
  flags: ChatFlags;
  offers: ModeOffer[];
  /** These are the folder's instructions, where the agent does not read them itself. */
  instructions: string;
  /** The process is launched with these flag settings. */
  initial: Fields;
  /** Returns the flag settings for a mode. They replace the last ones whole. */
  forMode(query: Query, plan: boolean, access: ChatAccess, guard: Guard | undefined, sandbox?: Fields): Promise<Fields>;
  /** Refuses if the folder can't be confined, or if the settings would open the sandbox. */
  sandbox(access: ChatAccess): Promise<Sandbox>;
};

/** Plan alone would leave an allow rule, a hook or an MCP server free to write. */
const READ_ONLY = ["--tools=Read,Glob,Grep", "--strict-mcp-config", '--settings={"disableAllHooks":true}'];

function flagsOf({ readOnly, terminalArgs }: RunSettings): ChatFlags {
  return new ChatFlags(readOnly ? READ_ONLY : terminalArgs);
}

export async function chooseSetup(env: Environment, launch: Launch): Promise<Setup> {
  const { cwd, trusted, mode, resumeTurn } = launch;
  const flags = flagsOf(launch);
  const settings = [...(await settingsInForce(env, cwd, trusted)), flags.settings];
  const allowsWholeTools = overriddenInPlan(allowRulesOf(settings)).length > 0;
  const isNarrowed = mode.mode === "plan" && allowsWholeTools;
  const readsInstructions = flags.settingSources.includes("project") && !flags.turnsCustomizationOff;
  return {
    trusted,
    isPlain: !trusted && readsInstructions && configFiles(env, cwd).length === 0,
    guardsInHost: flags.turnsCustomizationOff || settings.some(turnsHooksOff),
    guardsPlan: settings.some((each) => each.allowManagedPermissionRulesOnly) && allowsWholeTools,
    awaitsRules: isNarrowed && resumeTurn !== undefined,
    settingsInRequest: true,
    announces: true,
  };
}

export async function resolveSettings(env: Environment, run: RunSettings, setup: Setup): Promise<ResolvedSettings> {
  const { cwd, attachments } = run;
  const flags = flagsOf(run);
  const own = flags.forHost.settings;
  const loadsFolder =
    setup.trusted && flags.settingSources.includes("project") && flags.settingSources.includes("local");
  // Claude Code ignores a folder's allow rules unless it has been trusted there too, so they are passed on.
  const folderRules = loadsFolder ? await folderAllowRules(env, cwd) : [];

  const forMode: ResolvedSettings["forMode"] = async (query, plan, { rules: remembered, folders }, guard, sandbox) => {
    const files = await settingsInForce(env, cwd, setup.trusted);
    const ask = plan ? overriddenInPlan(allowRulesOf([...files, own])) : [];
    const allow = plan ? [] : [...folderRules, ...remembered].filter((rule) => !sandbox || !opensFolder(rule));
    if (setup.guardsInHost) return flagSettings(own, { ask, allow, folders, sandbox });
    // If hooks were turned off after the launch, only ask rules can guard these tools.
    if (guard && files.some(turnsHooksOff)) ask.push(...GUARDED_TOOLS);
    const hooks = guard ? guardHooks(guard) : {};
    // Asking the agent takes a few milliseconds, which a prompt may be waiting for.
    const listed = files.some((each) => fieldsOf(each.hooks).PreToolUse) ? await disarmedCallHooks(query) : [];
    const PreToolUse = [...(hooks.PreToolUse ?? []), ...listed, ...disarmedHooks(own, "PreToolUse")];
    const added: Additions["hooks"] = PreToolUse.length ? { ...hooks, PreToolUse } : hooks;
    return flagSettings(own, { ask, allow, folders, hooks: added, sandbox });
  };
  const sandbox: ResolvedSettings["sandbox"] = async ({ folders }) => {
    const loaded = await settingsBySource(await settingsFiles(env, cwd, setup.trusted), flags);
    return sandboxFor(env, { cwd, extraFolders: folders, attachments: attachments?.() }, loaded);
  };

  const instructions = setup.isPlain ? await folderInstructions(env, cwd) : "";
  return {
    setup,
    flags,
    offers: await offeredModes(env, flags),
    instructions,
    initial: flagSettings(own),
    forMode,
    sandbox,
  };
}

export function turnsHooksOff(settings: Fields): boolean {
  return Boolean(settings.disableAllHooks || settings.allowManagedHooksOnly || settings.strictPluginOnlyCustomization);
}

export async function launchRefusal(
  { cwd, mode, rules, extraFolders: folders = [] }: Launch,
  { offers, flags, sandbox }: ResolvedSettings,
): Promise<Failure | undefined> {
  if (!(await stat(cwd).catch(() => undefined))?.isDirectory()) {
    return { cause: "folder", message: `The folder ${cwd} no longer exists.` };
  }
  if (flags.refusal) return { cause: "agent", message: flags.refusal };
  let message = offers.find((offer) => offer.mode === mode.mode)?.unavailable;
  if (mode.mode === "sandbox") message ??= await sandbox({ rules, folders }).then(() => undefined, messageOf);
  return message ? { cause: "mode", message } : undefined;
}
