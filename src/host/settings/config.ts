import { existsSync, realpathSync } from "node:fs";
import { applyEdits, modify, parse } from "jsonc-parser";
import { z } from "zod";
import { BUILT_IN, type ProfileSettings } from "../../agents/acp/profiles/profiles.ts";
import { type Level, MODES, parseMode, unknownModeMessage } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { ACCOUNTS, AGENT_ID, PROFILE_FIELDS } from "./agent-settings.ts";
import { parseJsonFile, readText } from "./json-file.ts";

export type AgentSettings = { mode?: Level; model?: string; effort?: string };

export type Config = {
  port?: number;
  idleMinutes: number;
  maxWorking?: number;
  autoResume: boolean;
  keepAwake: boolean;
  pushService?: string;
  pushContact?: string;
  agents: Record<string, (AgentSettings & ProfileSettings & { accounts?: z.infer<typeof ACCOUNTS> }) | undefined>;
};

const AGENT_IDS = ["claude", "codex", ...BUILT_IN.map(({ id }) => id)];
const DEFAULT_IDLE_MINUTES = 5;

/** `null` and `""` both mean that a setting is not set. */
function setting<Value>(schema: z.ZodType<Value>) {
  return z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional());
}

/** Takes "8080" for 8080: a command line has only text. */
function numeric(schema: z.ZodNumber) {
  return z.preprocess((value) => (typeof value === "string" && value.trim() ? Number(value) : value), schema);
}

const level = z
  .string("Use a mode's name, in quotes.")
  .transform((text, context) => {
    const mode = parseMode(text);
    if (!mode) context.addIssue(unknownModeMessage(text));
    return mode ?? z.NEVER;
  })
  .pipe(z.enum(MODES).exclude(["plan"], "Plan can't be saved as a default. Use ask, edits, sandbox, auto or full."));

const name = z.string("Use a name, in quotes.").trim().min(1).max(256);
const AGENT_FIELDS = { mode: setting(level), model: setting(name), effort: setting(name) };
const ORIGIN_HELP = "Use an http or https address, such as https://push.example.com.";
const origin = z.url({ protocol: /^https?$/, error: ORIGIN_HELP }).transform((text) => new URL(text).origin);
const CONTACT_HELP = "Use an email address, or an https address.";
const contact = z.union(
  [z.email(CONTACT_HELP), z.url({ protocol: /^https$/, hostname: z.regexes.domain, error: CONTACT_HELP })],
  CONTACT_HELP,
);
const flag = z.union([z.boolean(), z.stringbool()], "Use true or false.");
const HOST_FIELDS = {
  port: setting(numeric(z.int("Use a whole number from 0 to 65535.").min(0).max(65_535))),
  idleMinutes: setting(numeric(z.number("Use a number of minutes above 0, up to 10080.").positive().max(10_080))),
  maxWorking: setting(numeric(z.int("Use a whole number from 1 to 1000.").min(1).max(1000))),
  pushService: setting(origin),
  pushContact: setting(contact),
  autoResume: setting(flag),
  keepAwake: setting(flag),
};

const claudeSchema = z.strictObject({ ...AGENT_FIELDS, accounts: ACCOUNTS.optional() }, "Expected an object.");
const acpSchema = claudeSchema.extend(PROFILE_FIELDS);
const agentsSchema = z
  .object({ claude: claudeSchema.optional() }, "Expected an object.")
  .catchall(acpSchema)
  .superRefine((agents, context) => {
    for (const [id, agent] of Object.entries(agents)) {
      if (AGENT_IDS.includes(id)) continue;
      if (!agent || !("command" in agent)) context.addIssue({ code: "unrecognized_keys", keys: [id] });
      else if (!AGENT_ID.test(id)) {
        context.addIssue({ code: "custom", path: [id], message: "An id has small letters, digits, - and _ only." });
      }
    }
  });
const fileSchema = z.strictObject({ ...HOST_FIELDS, agents: agentsSchema.optional() }, "Expected an object.");

/** Returns the settings that `reins config` gets and sets. */
function settingsOf(agentIds: string[]): Map<string, z.ZodType> {
  return new Map<string, z.ZodType>([
    ...Object.entries(HOST_FIELDS),
    ...agentIds.flatMap((id) =>
      Object.entries(AGENT_FIELDS).map(([field, schema]) => [`agents.${id}.${field}`, schema] as const),
    ),
  ]);
}

function agentIdsIn(text: string): string[] {
  return [...new Set([...AGENT_IDS, ...Object.keys(parse(text)?.agents ?? {})])];
}

/** A missing file gives the defaults. */
export function readConfig(file: string): Config {
  return parseConfig(file, readText(file));
}

/**
 * Reads the settings for work that no person waits on. A file that is broken now is refused, and one that breaks
 * later keeps its last values. The same text gives the same object.
 */
export function followConfig(file: string): () => Config {
  let text = readText(file);
  let config = parseConfig(file, text);
  return () => {
    try {
      const now = readText(file);
      if (now !== text) [text, config] = [now, parseConfig(file, now)];
    } catch {
      // The next command that reads a setting reports it.
    }
    return config;
  };
}

/** Returns one setting, a group such as `agents.claude`, or all of them. One that is not set gives its default. */
export function getSetting(file: string, key?: string): unknown {
  const {
    port = null,
    maxWorking = null,
    idleMinutes,
    autoResume,
    keepAwake,
    pushService = null,
    pushContact = null,
    agents,
  } = readConfig(file);
  const agentEntries = [...new Set([...AGENT_IDS, ...Object.keys(agents)])].map((id) => {
    const { mode = "ask", model = null, effort = null } = agents[id] ?? {};
    return [id, { mode, model, effort }];
  });
  let value: unknown = {
    port,
    maxWorking,
    idleMinutes,
    autoResume,
    keepAwake,
    pushService,
    pushContact,
    agents: Object.fromEntries(agentEntries),
  };
  for (const part of key?.split(".") ?? []) {
    const group = typeof value === "object" && value ? value : {};
    const entry = Object.entries(group).find(([name]) => name === part);
    if (!entry) throw new Refusal("invalid", unknownSetting(key ?? part));
    value = entry[1];
  }
  return value;
}

/** Changes that one value in the file's text, so that comments stay. An empty value puts the default back. */
export function setSetting(file: string, key: string, value: string): unknown {
  const text = readText(file);
  const parsed = settingsOf(agentIdsIn(text)).get(key)?.safeParse(value);
  if (!parsed) throw new Refusal("invalid", unknownSetting(key));
  if (!parsed.success) throw new Refusal("invalid", `${key}: ${parsed.error.issues[0]?.message}`);

  // Only a wrong value at this very key is mended by setting it.
  parseConfig(file, text, key);
  const edits = modify(text, key.split("."), parsed.data ?? null, {
    formattingOptions: { insertSpaces: true, tabSize: 2, insertFinalNewline: true },
    // Inserting last would part the property before it from a comment at the end of its line.
    getInsertionIndex: () => 0,
  });
  // A link into a dotfiles repository stays a link.
  replaceFile(existsSync(file) ? realpathSync(file) : file, applyEdits(text, edits), { flush: true });
  return getSetting(file, key);
}

function parseConfig(file: string, text: string, ignoredKey?: string): Config {
  const parsed = parseJsonFile(file, text, fileSchema, {
    describeUnknown: unknownInFile,
    ignoredKey,
    holdsSecrets: /\baccounts\b/.test(text),
  });
  const {
    port,
    maxWorking,
    idleMinutes = DEFAULT_IDLE_MINUTES,
    autoResume = true,
    keepAwake = true,
    pushService,
    pushContact,
    agents = {},
  } = parsed ?? {};
  return { port, maxWorking, idleMinutes, autoResume, keepAwake, pushService, pushContact, agents };
}

function unknownInFile(path: string[]): string {
  const key = path.join(".");
  if (settingsOf(AGENT_IDS).has(key) && path.length < 3) {
    return `Write "${key}" as nested objects, one for each part of the name.`;
  }
  if (path[0] !== "agents" || path[1] === "claude") return unknownSetting(key);
  const remedy =
    path.length === 2
      ? `The built-in agents are ${AGENT_IDS.join(", ")}. Any other needs a "command".`
      : `An agent has: ${Object.keys(acpSchema.shape).join(", ")}. Its modes are ${MODES.join(", ")}.`;
  return `Unknown setting "${key}". ${remedy}`;
}

function unknownSetting(key: string): string {
  const names = [...settingsOf(["claude"]).keys()].join(", ");
  return `Unknown setting "${key}". The settings are: ${names}, and the last three for each other agent.`;
}
