import { existsSync, realpathSync, statSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join, sep } from "node:path";
import type { ModeOffer } from "../../protocol/host.ts";
import { MODES, type Mode } from "../../protocol/mode.ts";
import { sandboxProblem } from "../../system/sandbox.ts";
import { SYSTEM } from "../../system/traits.ts";
import { selfAndParents } from "../../workspace/containment.ts";
import { asBytes } from "../../workspace/git.ts";
import { isPlaceholder } from "../../workspace/placeholders.ts";
import type { Environment, FolderConfig } from "../agent.ts";
import { type Fields, fieldsOf } from "../fields.ts";
import { configFolder, homeFolder } from "./environment.ts";
import type { ChatFlags } from "./flags.ts";
import { loosening } from "./sandbox-settings.ts";
import { MODE_SUMMARIES } from "./translate/modes.ts";

// The SDK's `resolveSettings` reads the host's own environment, not the agent's, so the files are read here.
// A Send waits for dozens of looks at files that are not there, and those take far less time when synchronous.

/** These are in a `.claude` folder. Agents, skills and commands can carry hooks, shell commands and allow rules. */
const FOLDER_CONFIG = ["settings.json", "settings.local.json", "agents", "skills", "commands"];

export async function offeredModes(env: Environment, flags?: ChatFlags): Promise<ModeOffer[]> {
  const unavailable: Partial<Record<Mode, string>> = {};
  if (process.getuid?.() === 0 && env.IS_SANDBOX !== "1") {
    unavailable.full = "Claude Code refuses Full access when it runs as root. Run Reins as an ordinary user.";
  }
  if (flags?.has("--restricted")) unavailable.full = "Full access is turned off by this chat's --restricted flag.";
  const sources = await settingsBySource(await personalFiles(env), flags);
  unavailable.sandbox = (await sandboxProblem(env)) ?? loosening(sources);
  for (const [file, settings] of sources) {
    const { disableBypassPermissionsMode, disableAutoMode } = fieldsOf(settings.permissions);
    if (disableBypassPermissionsMode === "disable") {
      unavailable.full = `Full access is turned off by disableBypassPermissionsMode in ${file}.`;
    }
    if (disableAutoMode === "disable" || settings.disableAutoMode === "disable") {
      unavailable.auto = `Auto is turned off by disableAutoMode in ${file}.`;
    }
  }
  return MODES.map((mode) => ({
    mode,
    summary: MODE_SUMMARIES[mode],
    ...(unavailable[mode] && { unavailable: unavailable[mode] }),
  }));
}

export async function inspectFolder(env: Environment, cwd: string): Promise<FolderConfig> {
  // These run side by side, as a Send waits for them.
  const [trustedInAgent, person, folder] = await Promise.all([
    isTrusted(env, cwd),
    personalFiles(env).then(allowRulesIn),
    folderAllowRules(env, cwd),
  ]);
  return { files: configFiles(env, cwd), trustedInAgent, allowRules: { person, folder } };
}

/** Returns the configuration in `cwd` and its parents, which only trust lets a launch load. */
export function configFiles(env: Environment, cwd: string): string[] {
  const own = [configFolder(env), join(resolved(homeFolder(env)), ".claude")].map(resolved);
  const candidatesIn = (folder: string) => {
    const dotFolder = join(folder, ".claude");
    const names = existsSync(dotFolder) && !own.includes(resolved(dotFolder)) ? FOLDER_CONFIG : [];
    return [...names.map((name) => join(dotFolder, name)), join(folder, ".mcp.json")];
  };
  return selfAndParents(resolved(cwd))
    .flatMap(candidatesIn)
    .filter((file) => existsSync(file) && !isPlaceholder("", asBytes(file)));
}

/** Claude Code takes the folder's own, and from its parents only the local ones at the root of its repository. */
export async function folderAllowRules(env: Environment, cwd: string): Promise<string[]> {
  const dotFolder = resolved(join(cwd, ".claude"));
  const files = [join(dotFolder, "settings.local.json")];
  if (dotFolder !== resolved(configFolder(env))) files.unshift(join(dotFolder, "settings.json"));
  const root = projectRoot(resolved(cwd));
  return allowRulesIn(root ? [...files, join(root, ".claude", "settings.local.json")] : files);
}

/** Mirrors Claude Code, which stops at any `.git`, even at an empty folder that git and `repositoryRoot` pass over. */
export function projectRoot(folder: string): string | undefined {
  return selfAndParents(folder).find((each) => existsSync(join(each, ".git")));
}

/** Reads every settings file that a launch in `cwd` may load. */
export async function settingsInForce(env: Environment, cwd: string, trusted: boolean): Promise<Fields[]> {
  return Promise.all((await settingsFiles(env, cwd, trusted)).map(readSettings));
}

export async function settingsBySource(files: string[], flags?: ChatFlags): Promise<Map<string, Fields>> {
  const sources = new Map([["this chat's --settings", flags?.settings ?? {}]]);
  for (const file of files) sources.set(file, await readSettings(file));
  return sources;
}

export async function settingsFiles(env: Environment, cwd: string, trusted: boolean): Promise<string[]> {
  const folder = trusted ? configFiles(env, cwd).filter(isSettingsFile) : [];
  // In the home folder, the person's own `.claude` is also the project's.
  const local = trusted ? [join(cwd, ".claude", "settings.local.json")] : [];
  return [...(await personalFiles(env)), ...folder, ...local];
}

export function allowRulesOf(settings: Fields[]): string[] {
  const rules = settings.flatMap(({ permissions }) => fieldsOf(permissions).allow);
  return [...new Set(rules.filter((rule) => typeof rule === "string"))];
}

function isSettingsFile(file: string): boolean {
  return /settings(\.local)?\.json$/.test(file);
}

/** Trust in a folder covers those below it, but does not reach into a repository that was cloned there. */
async function isTrusted(env: Environment, cwd: string): Promise<boolean> {
  const record = await readSettings(join(env.CLAUDE_CONFIG_DIR || homeFolder(env), ".claude.json"));
  const root = projectRoot(resolved(cwd));
  for (const folder of selfAndParents(resolved(cwd))) {
    const key = folder.replaceAll(sep, "/");
    if (fieldsOf(fieldsOf(record.projects)[key]).hasTrustDialogAccepted === true) return true;
    if (folder === root) break;
  }
  return false;
}

/** Returns the person's settings and their organisation's, which apply in every folder. */
async function personalFiles(env: Environment): Promise<string[]> {
  const policy = SYSTEM.claudePolicyFolder;
  const dropIns = join(policy, "managed-settings.d");
  const names = existsSync(dropIns) ? await readdir(dropIns).catch(() => []) : [];
  return [
    join(configFolder(env), "settings.json"),
    join(configFolder(env), "remote-settings.json"),
    join(policy, "managed-settings.json"),
    ...names.filter((name) => name.endsWith(".json")).map((name) => join(dropIns, name)),
  ];
}

async function allowRulesIn(files: string[]): Promise<string[]> {
  return allowRulesOf(await Promise.all(files.map(readSettings)));
}

/**
 * The result is empty if the file is missing or broken. A device or pipe in its place is never opened, as reading one
 * may not end.
 */
export async function readSettings(file: string): Promise<Fields> {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return {};
    return fieldsOf(JSON.parse(new TextDecoder().decode(await readFile(file))));
  } catch {
    return {};
  }
}

export function resolved(path: string): string {
  try {
    return existsSync(path) ? realpathSync.native(path) : path;
  } catch {
    return path;
  }
}
