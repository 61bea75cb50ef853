import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Options } from "@anthropic-ai/claude-agent-sdk";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { Environment } from "../agent.ts";
import { type Fields, fieldsOf } from "../fields.ts";
import { ClaudeArguments, words } from "./terminal/arguments.ts";

/** These shape the terminal UI alone, or do nothing in it. Every other flag also goes to the host's process. */
const TERMINAL_ONLY = words(`--allow-account-switch --ax-screen-reader --brief --debug --debug-file
  --forward-subagent-text --ide --include-hook-events --include-partial-messages --input-format --json-schema
  --max-budget-usd --max-turns --no-session-persistence --output-format --permission-prompt-tool --permission-prompts
  --prompt-suggestions --rc --remote-control --remote-control-session-name-prefix --replay-user-messages
  --teammate-mode --verbose`);
/** The SDK sends these over its pipe, which keeps their values out of the process list. */
const SDK_OPTIONS = words("--settings --allowedTools --mcp-config --system-prompt --append-system-prompt");
/** A chat that loses one of these gains no access by it. */
const NOT_RESTRICTING = words(`--add-dir --allowedTools --autocompact --betas --chrome --fallback-model --mcp-config
  --exclude-dynamic-system-prompt-sections --system-prompt-snapshot`);
/** A chat that has one of these may do more than its mode allows. */
const GRANTING = words(`--add-dir --agent --agents --allowedTools --chrome --mcp-config --plugin-dir --plugin-url
  --settings`);
const PATHS = words("--add-dir --plugin-dir --debug-file");
/** Giving one of these again adds to its values. Giving any other flag again replaces its value. */
const CUMULATIVE = words("--add-dir --allowedTools --disallowedTools --mcp-config --plugin-dir --plugin-url");
/** Claude Code has only these tools with `--bare`. */
export const BARE_TOOLS = ["Bash", "Edit", "Read"];
const SETTING_SOURCES = ["user", "project", "local"] as const;

/**
 * Returns the flags that a chat keeps from a command line, in a form that needs neither its folder nor its files:
 * paths are absolute, and a file's content replaces its name.
 */
export async function captureFlags(typed: ClaudeArguments, cwd: string): Promise<string[]> {
  const captured = typed.chatFlags().map(async ({ flag, values, words }) => {
    if (!values.length || !ClaudeArguments.takesValues(flag)) return words;
    try {
      return await Promise.all(values.map((value) => captureValue(flag, value, cwd)));
    } catch (error) {
      const takes = flag.endsWith("-file") ? "a file" : "JSON, or a file that holds it";
      throw new Refusal("invalid", `${flag} takes ${takes}: ${messageOf(error)}`);
    }
  });
  return (await Promise.all(captured)).flat();
}

async function captureValue(flag: string, value: string, cwd: string): Promise<string> {
  const read = async () => new TextDecoder().decode(await readFile(resolve(cwd, value)));
  if (PATHS.includes(flag)) return `${flag}=${/^~([/\\]|$)/.test(value) ? value : resolve(cwd, value)}`;
  if (flag.endsWith("system-prompt-file")) return `${flag.replace(/-file$/, "")}=${await read()}`;
  if (flag !== "--settings" && flag !== "--mcp-config") return `${flag}=${value}`;
  const text = value.trimStart().startsWith("{") ? value : await read();
  return `${flag}=${JSON.stringify(JSON.parse(text.trim() || "{}"))}`;
}

/** Adds the flags of a new command line to those that a chat has. */
export function mergeFlags(kept: string[], given: string[]): string[] {
  const added = new ClaudeArguments(given).chatFlags();
  const isReplaced = (old: (typeof added)[number]) =>
    added.some(({ flag, values }) => flag === old.flag && (!CUMULATIVE.includes(flag) || values[0] === old.values[0]));
  const remaining = new ClaudeArguments(kept).chatFlags().filter((old) => !isReplaced(old));
  const merged = new ClaudeArguments([...remaining, ...added].flatMap(({ words }) => words));
  // New settings are laid over the old ones, so that a deny rule or a hook is not lost with them.
  const layers = [kept, given].flatMap((flags) => new ClaudeArguments(flags).value("--settings") ?? []);
  if (layers.length < 2) return merged.without();
  const settings = layers.map((layer) => JSON.parse(layer)).reduce(overlay);
  return [...merged.without("--settings"), `--settings=${JSON.stringify(settings)}`];
}

/** Merges as Claude Code merges its settings files: objects by key, and lists by joining them. */
export function overlay(under: unknown, over: unknown): unknown {
  if (Array.isArray(under) && Array.isArray(over)) {
    return [...under.filter((old) => !over.some((each) => isDeepStrictEqual(each, old))), ...over];
  }
  if (typeof over !== "object" || !over || Array.isArray(over)) return over;
  const entries = Object.entries(over).map(([key, value]) => [key, overlay(fieldsOf(under)[key], value)]);
  return { ...fieldsOf(under), ...Object.fromEntries(entries) };
}

/** Names the flags that may hold the agent back. Their values may be secret, and are left out. */
function restrictionNames(kept: string[]): string[] {
  const names = new ClaudeArguments(kept).chatFlags().map(({ flag }) => flag);
  return [...new Set(names)].filter(
    (flag) => flag.startsWith("--") && ![...TERMINAL_ONLY, ...NOT_RESTRICTING].includes(flag),
  );
}

/** Names the restrictions of `own` that `other` lacks, and the grants that only `other` has. */
export function compareFlags(own: string[], other: string[]): { lacks: string[]; grants: string[] } {
  // A chat has all of `own` if giving it those flags would neither add nor replace anything.
  const restricted = mergeFlags(other, own);
  const lacks = restrictionNames([...newWords(other, restricted), ...newWords(restricted, other)]);
  const added = new ClaudeArguments(newWords(own, mergeFlags(own, other)));
  return { lacks, grants: GRANTING.filter((flag) => added.has(flag)) };
}

function newWords(before: string[], after: string[]): string[] {
  const known = new ClaudeArguments(before).chatFlags();
  const isNew = ({ flag, values }: (typeof known)[number]) =>
    !known.some((old) => old.flag === flag && isDeepStrictEqual(old.values, values));
  return new ClaudeArguments(after)
    .chatFlags()
    .filter(isNew)
    .flatMap(({ words }) => words);
}

/** The flags that a chat has kept, as `captureFlags` wrote them. */
export class ChatFlags extends ClaudeArguments {
  constructor(kept: string[] = []) {
    // Claude Code refuses to start with an extra folder that is gone, and leaving one out only narrows access.
    super(kept.filter((word) => !isMissing("--add-dir", word)));
    // A plugin's hooks may be what holds the agent back, so the chat does not go on without it unasked.
    this.refusal = kept.some((word) => isMissing("--plugin-dir", word))
      ? "A plugin that this chat was given with --plugin-dir is gone. Put it back, or run `reins terminal CHAT --drop-flags`."
      : undefined;
  }

  /** Says why no process can start with these flags. */
  readonly refusal: string | undefined;

  /** Returns the person's `--settings`, with `--allowedTools` among its allow rules. */
  get settings(): Fields {
    const settings = fieldsOf(JSON.parse(this.value("--settings") ?? "{}"));
    const allow = this.values("--allowedTools").flatMap((list) => list.match(/[^\s,(]+(\([^)]*\))?/g) ?? []);
    return allow.length ? withPermissions(settings, { allow }) : settings;
  }

  get settingSources(): NonNullable<Options["settingSources"]> {
    const named = this.has("--restricted") ? "" : this.value("--setting-sources");
    return SETTING_SOURCES.filter((source) => named?.includes(source) ?? true);
  }

  get turnsCustomizationOff(): boolean {
    return this.has("--bare", "--safe-mode");
  }

  get mcpServers(): Options["mcpServers"] {
    const servers = this.values("--mcp-config").map((config) => fieldsOf(JSON.parse(config)).mcpServers);
    return servers.length ? Object.assign({}, ...servers) : undefined;
  }

  /**
   * Returns what the host's process takes in place of these flags. `--bare` would turn off the SDK's hooks, which hold
   * the agent to its mode, so that process gets each of its restrictions by another way.
   */
  get forHost(): { args: string[]; env: Environment; settings: Fields } {
    const left = [...TERMINAL_ONLY, ...SDK_OPTIONS, "--setting-sources"];
    if (!this.has("--bare")) return { args: this.without(...left), env: {}, settings: this.settings };
    const named = this.values("--tools").flatMap((list) => list.split(/[\s,]+/));
    const tools = BARE_TOOLS.filter((tool) => !named.length || named.includes("default") || named.includes(tool));
    return {
      args: [...this.without(...left, "--bare", "--tools"), "--strict-mcp-config", `--tools=${tools}`],
      env: { CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1", CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" },
      settings: { ...this.settings, disableAllHooks: true },
    };
  }
}

function isMissing(flag: string, word: string): boolean {
  const path = word.slice(flag.length + 1);
  return word.startsWith(`${flag}=`) && !path.startsWith("~") && !existsSync(path);
}

/** Adds permission rules after those that `settings` has. */
export function withPermissions(settings: Fields, rules: Record<string, string[]>): Fields {
  const permissions = fieldsOf(settings.permissions);
  const merged = Object.entries(rules).map(([kind, added]) => [kind, [permissions[kind] ?? [], added].flat()]);
  return { ...settings, permissions: { ...permissions, ...Object.fromEntries(merged) } };
}
