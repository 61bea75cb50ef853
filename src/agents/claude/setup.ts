import { stat } from "node:fs/promises";
import type { Query, Settings } from "@anthropic-ai/claude-agent-sdk";
import type { Failure } from "../../protocol/chat.ts";
import type { ModeOffer } from "../../protocol/host.ts";
import type { Environment, Launch, RunSettings } from "../agent.ts";
import { type Fields, fieldsOf } from "../fields.ts";
import { withAnnouncingHook } from "./announcing.ts";
import type { Setup } from "./checkpoint.ts";
import { GUARDED_TOOLS, type Guard, guardHooks } from "./guard.ts";
import { folderInstructions } from "./instructions.ts";
import { disarmedCallHooks } from "./rival-hooks.ts";
import { allowRulesOf, configFiles, folderAllowRules, offeredModes, settingsInForce } from "./settings.ts";
import { overriddenInPlan } from "./translate/rules.ts";

/** The flag settings that change with the mode. */
export type Rules = { permissions: { ask: string[]; allow: string[] }; hooks: NonNullable<Settings["hooks"]> };

export const NO_RULES: Rules = { permissions: { ask: [], allow: [] }, hooks: {} };

/** What the settings files make of a process. */
export type ResolvedSettings = {
  setup: Setup;
  offers: ModeOffer[];
  /** The folder's, where the agent does not read them itself. */
  instructions: string;
  rulesFor(query: Query, plan: boolean, remembered: string[], guard: Guard | undefined): Promise<Rules>;
};

export async function chooseSetup(env: Environment, { cwd, trusted, mode, resumeTurn }: Launch): Promise<Setup> {
  const settings = await settingsInForce(env, cwd, trusted);
  const isNarrowed = mode.mode === "plan" && overriddenInPlan(allowRulesOf(settings)).length > 0;
  return {
    trusted,
    isPlain: !trusted && configFiles(env, cwd).length === 0,
    guardsInHost: settings.some(turnsHooksOff),
    awaitsRules: isNarrowed && resumeTurn !== undefined,
  };
}

export async function groundFor(
  env: Environment,
  { cwd, chatId, calls }: RunSettings,
  setup: Setup,
): Promise<ResolvedSettings> {
  // Claude Code ignores a folder's allow rules unless it has been trusted there too, so they are passed on.
  const folderRules = setup.trusted ? await folderAllowRules(env, cwd) : [];

  function modeRules(settings: Fields[], plan: boolean, remembered: string[], guard: Guard | undefined): Rules {
    const ask = plan ? overriddenInPlan(allowRulesOf(settings)) : [];
    const allow = plan ? [] : [...folderRules, ...remembered];
    if (!guard || setup.guardsInHost) return { permissions: { ask, allow }, hooks: {} };
    // Turned off since the launch, which leaves only the blunt way.
    if (settings.some(turnsHooksOff)) ask.push(...GUARDED_TOOLS);
    return { permissions: { ask, allow }, hooks: guardHooks(guard, process.execPath) };
  }

  const rulesFor: ResolvedSettings["rulesFor"] = async (query, ...mode) => {
    const settings = await settingsInForce(env, cwd, setup.trusted);
    const rules = modeRules(settings, ...mode);
    if (setup.guardsInHost) return rules;
    const hooks = withAnnouncingHook(rules.hooks, chatId, calls);
    // Asking the agent takes a few milliseconds, which a prompt may be waiting for.
    if (!settings.some((each) => fieldsOf(each.hooks).PreToolUse)) return { ...rules, hooks };
    const PreToolUse = [...(hooks.PreToolUse ?? []), ...(await disarmedCallHooks(query))];
    return { ...rules, hooks: { ...hooks, PreToolUse } as Rules["hooks"] };
  };

  const instructions = setup.isPlain ? await folderInstructions(env, cwd) : "";
  return { setup, offers: await offeredModes(env), instructions, rulesFor };
}

export function turnsHooksOff(settings: Fields): boolean {
  return Boolean(settings.disableAllHooks || settings.allowManagedHooksOnly || settings.strictPluginOnlyCustomization);
}

export async function launchRefusal({ cwd, mode }: Launch, { offers }: ResolvedSettings): Promise<Failure | undefined> {
  if (!(await stat(cwd).catch(() => undefined))?.isDirectory()) {
    return { cause: "folder", message: `The folder ${cwd} no longer exists.` };
  }
  const message = offers.find((offer) => offer.mode === mode.mode)?.unavailable;
  return message ? { cause: "mode", message } : undefined;
}
