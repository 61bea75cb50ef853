import type { Mode } from "../../../protocol/mode.ts";
import type { OptionValues, Profile } from "../profile.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

export const BUILT_IN = [gemini, opencode];

/** What `config.json` may say of an ACP agent. */
export type ProfileSettings = {
  name?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  options?: OptionValues;
  chatOptions?: string[];
  timeoutSeconds?: number;
  modes?: Partial<Record<Mode, { id: string; summary?: string }>>;
};

/** A built-in profile as the settings change it, or a person's own. */
export function profileOf(id: string, settings: ProfileSettings = {}): Profile {
  const base = BUILT_IN.find((profile) => profile.id === id) ?? unknownAgent(id, settings.name ?? id);
  const {
    name = base.name,
    command = base.command,
    args = base.args,
    env,
    options,
    chatOptions,
    timeoutSeconds,
  } = settings;
  const ownArgs = args.findIndex((arg) => base.args.includes(arg));
  const launcherArgs = base.args.length ? args.slice(0, Math.max(0, ownArgs)) : args;
  const profile = { ...base, name, command, args, launcherArgs, env, options, chatOptions, timeoutSeconds };
  const mapped = Object.entries(settings.modes ?? {}).map(([mode, { id: own, summary }]) => [
    mode,
    { options: { mode: own }, summary: summary ?? `${name}'s own mode "${own}", as config.json maps it.` },
  ]);
  return mapped.length ? { ...profile, modes: Object.fromEntries(mapped), unmapped: undefined } : profile;
}

/** Any narrower label would be a promise that nobody keeps. */
function unknownAgent(id: string, name: string): Profile {
  const unknown = `Reins can't know what ${name} does unasked`;
  return {
    ...{ id, name, command: id, args: [], builtIn: false, folderConfig: [], quirks: {} },
    fixes: {
      install: `Install it, or correct \`agents.${id}.command\` in config.json.`,
      signIn: `Sign in with ${name}'s own command line.`,
    },
    modes: { full: { options: {}, summary: `${unknown}. Whatever it does ask about is shown to you.` } },
    unmapped: `${unknown}, so it counts as Full access. Choose that, or map \`agents.${id}.modes\` in config.json.`,
  };
}
