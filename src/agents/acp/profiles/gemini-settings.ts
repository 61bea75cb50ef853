import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { homeOf } from "../../../system/programs.ts";
import { replaceFile } from "../../../system/replace-file.ts";
import { SYSTEM } from "../../../system/traits.ts";
import type { Environment } from "../../agent.ts";
import { type Fields, fieldsOf, listOf } from "../../fields.ts";
import { parseToml } from "../../toml.ts";

/**
 * A person's allow rules outrank Gemini's own rules for Plan, and only an administrator's policy outranks theirs.
 * MCP tools are denied: asking would undo the person's deny rules too, and a server with `trust` never asks.
 */
const PLAN_POLICY = `
[[rule]]
toolName = "run_shell_command"
decision = "deny"
priority = 0
modes = ["plan"]

[[rule]]
toolName = "*"
mcpName = "*"
decision = "deny"
priority = 0
modes = ["plan"]

[[rule]]
toolName = "exit_plan_mode"
decision = "ask_user"
priority = 0
modes = ["plan"]
`;

export function geminiHome(env: Environment): string {
  return join(env.GEMINI_CLI_HOME || homeOf(env), ".gemini");
}

export function policyArgs(env: Environment): string[] {
  const file = join(geminiHome(env), "tmp", "reins-plan.toml");
  if (textIn(file) !== PLAN_POLICY) replaceFile(file, PLAN_POLICY, { mode: 0o644 });
  // The flag takes the place of the policies that the settings name.
  const system = join(SYSTEM.geminiPolicyFolder, "settings.json");
  const named = [env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || system, join(geminiHome(env), "settings.json")].flatMap(
    (settings) => textsOf(settingsIn(settings).adminPolicyPaths),
  );
  return [file, ...named].flatMap((path) => ["--admin-policy", path]);
}

/** Gemini ignores Plan's policy on a machine that has system policies, and the person's own rules then outrank Plan. */
export async function planProblem(
  env: Environment,
  systemFolder = SYSTEM.geminiPolicyFolder,
): Promise<string | undefined> {
  const policies = join(systemFolder, "policies");
  if (!(await readdir(policies).catch(() => [])).some((name) => name.endsWith(".toml"))) return undefined;
  const { mcpServers } = settingsIn(join(geminiHome(env), "settings.json"));
  const trusted = Object.entries(fieldsOf(mcpServers)).filter(([, server]) => fieldsOf(server).trust);
  const allowed = [...(await ownSettings(env, "")).rules, ...trusted.map(([name]) => `The MCP server ${name}`)];
  if (!allowed.length) return undefined;
  return `With system policies in ${policies}, Gemini CLI would run what your settings allow in Plan too: ${allowed.join(", ")}.`;
}

export async function ownSettings(env: Environment, cwd: string) {
  const inHome = (...path: string[]) => join(geminiHome(env), ...path);
  const policyFiles = (existsSync(inHome("policies")) ? readdirSync(inHome("policies")) : [])
    .map((name) => inHome("policies", name))
    .filter((file) => file.endsWith(".toml"));
  const allows = await Promise.all(policyFiles.map(hasAllowRule));
  const policies = policyFiles.filter((_, index) => allows[index]);
  const tools = textsOf(fieldsOf(settingsIn(inHome("settings.json")).tools).allowed);
  return {
    trustedInAgent: settingsIn(inHome("trustedFolders.json"))[cwd] === "TRUST_FOLDER",
    rules: [...tools, ...policies.map((file) => `The rules in ${file}`)],
  };
}

async function hasAllowRule(policyFile: string): Promise<boolean> {
  const { rule } = await parseToml(textIn(policyFile));
  return listOf(rule).some((each) => fieldsOf(each).decision === "allow");
}

function textIn(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

function settingsIn(file: string): Fields {
  return fieldsOf(parse(textIn(file)));
}

function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((each) => typeof each === "string") : [];
}
