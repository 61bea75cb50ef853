import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, Refusal } from "../../../protocol/refusal.ts";
import { selfAndParents } from "../../../workspace/containment.ts";
import type { Environment } from "../../agent.ts";
import { type Fields, fieldsOf, listOf } from "../../fields.ts";
import { configFolder } from "../environment.ts";
import { disarmed } from "../rival-hooks.ts";
import { readSettings } from "../settings.ts";
import type { ClaudeArguments } from "./arguments.ts";
import type { HookListener } from "./hook-listener.ts";

/** About 24 days, the most that a timer can hold. */
const LONGEST_S = 2_147_000;
const TOLD = [
  "SessionStart",
  "UserPromptSubmit",
  "UserPromptExpansion",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "PostModelSwitch",
  "Stop",
  "Interrupt",
];

/** What the person's `--settings` holds. Claude Code reads only the last such flag, so ours has to include it. */
export async function ownSettings(args: ClaudeArguments): Promise<Fields> {
  const given = args.value("--settings");
  if (given === undefined) return {};
  try {
    const text = given.trimStart().startsWith("{") ? given : new TextDecoder().decode(await readFile(given));
    return fieldsOf(JSON.parse(text.trim() || "{}"));
  } catch (error) {
    throw new Refusal("invalid", `--settings takes JSON, or a file that holds it: ${messageOf(error)}`);
  }
}

/** The person's and the folder's settings that this process will load, weakest first. */
export function loadedSettings(env: Environment, cwd: string, args: ClaudeArguments): Promise<Fields[]> {
  const files = {
    user: [join(configFolder(env), "settings.json")],
    project: [join(cwd, ".claude", "settings.json")],
    local: [...new Set([cwd, repositoryOf(cwd) ?? cwd])].map((at) => join(at, ".claude", "settings.local.json")),
  };
  const sources = args.has("--restricted") ? "" : (args.value("--setting-sources") ?? "user,project,local");
  const loaded = Object.entries(files).flatMap(([source, list]) => (sources.includes(source) ? list : []));
  return Promise.all(loaded.map(readSettings));
}

export function flagSettings(own: Fields, loaded: Fields[], rules: string[], door: HookListener): Fields {
  // A call must not go ahead without it.
  const guards = [{ hooks: [{ ...door.hook(), onFailure: "block" }] }];
  const rivals = (event: string) => [...loaded, own].flatMap((settings) => disarmedHooks(settings, event));
  const added: Record<string, Fields[]> = {
    ...Object.fromEntries(TOLD.map((event) => [event, [{ hooks: [door.hook()] }]])),
    PreToolUse: [...rivals("PreToolUse"), ...guards],
    PreSkillShellCommand: guards,
    PermissionRequest: [...rivals("PermissionRequest"), { hooks: [{ ...door.hook(), timeout: LONGEST_S }] }],
  };
  const hooks = fieldsOf(own.hooks);
  const permissions = fieldsOf(own.permissions);
  return {
    ...own,
    askUserQuestionTimeout: "never",
    dialogExpiry: "never",
    useAutoModeDuringPlan: false,
    permissions: { ...permissions, allow: [permissions.allow ?? [], rules].flat() },
    hooks: {
      ...hooks,
      ...Object.fromEntries(Object.entries(added).map(([event, ours]) => [event, [...listOf(hooks[event]), ...ours]])),
    },
  };
}

/** For where a policy keeps the mod out. An ask rule would not do: it stops a device's answer too. */
function disarmedHooks(settings: Fields, event: string): Fields[] {
  return listOf(fieldsOf(settings.hooks)[event]).flatMap(disarmed);
}

function repositoryOf(folder: string): string | undefined {
  return selfAndParents(folder).find((each) => existsSync(join(each, ".git")));
}
