import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { selfAndParents } from "../../workspace/containment.ts";
import type { Environment, FolderConfig } from "../agent.ts";
import { configFiles } from "../environment.ts";
import { fieldsOf } from "../fields.ts";
import { parseToml } from "../toml.ts";
import { codexHome } from "./installation.ts";

const FOLDER_CONFIG = [".codex/config.toml", ".codex/hooks.json", ".codex/rules", ".codex/agents"];

export function configFilesIn(env: Environment, cwd: string): string[] {
  return configFiles(FOLDER_CONFIG, cwd, env);
}

export async function inspectFolder(env: Environment, cwd: string): Promise<FolderConfig> {
  const read = (...path: string[]) => readFile(join(codexHome(env), ...path), "utf8").catch(() => "");
  const { projects } = await ownConfig(env);
  const files = await readdir(join(codexHome(env), "rules")).catch(() => []);
  const text = await Promise.all(files.filter((file) => file.endsWith(".rules")).map((file) => read("rules", file)));
  return {
    files: configFilesIn(env, cwd),
    trustedInAgent: fieldsOf(fieldsOf(projects)[cwd]).trust_level === "trusted",
    allowRules: { person: text.flatMap(allowRulesIn), folder: [] },
  };
}

/** A rule allows its command unless it names another decision. */
export function allowRulesIn(text: string): string[] {
  const rules = text
    .replace(/^\s*#.*/gm, "")
    .split(/^\s*prefix_rule\s*\(/m)
    .slice(1);
  return rules.flatMap((rule) => {
    if (/\bdecision\s*=\s*["'](prompt|forbidden)["']/.test(rule)) return [];
    const pattern = /\[.*?\](?=\s*(?:,\s*\w+\s*=|,?\s*\)))/s.exec(
      rule.slice(Math.max(0, rule.search(/\bpattern\s*=/))),
    );
    return `prefix_rule(${pattern?.[0].replace(/\s+/g, " ") ?? "…"})`;
  });
}

/** Rules on the folder for one process. Left to itself, Codex would trust it and write that into the person's settings. */
export function trustArgs(cwd: string, trusted: boolean): string[] {
  const level = trusted ? "trusted" : "untrusted";
  const entries = selfAndParents(cwd).map((folder) => `${JSON.stringify(folder)}={trust_level="${level}"}`);
  return ["--config", `projects={${entries.join(",")}}`];
}

/** Turns off what Codex would run outside its read-only sandbox, such as hooks and MCP servers. */
export async function readOnlyArgs(env: Environment): Promise<string[]> {
  const config = await ownConfig(env);
  const servers = Object.keys(fieldsOf(config.mcp_servers)).map((name) => `${JSON.stringify(name)}={enabled=false}`);
  const features = ["hooks", "apps", "plugins"];
  return [`mcp_servers={${servers}}`, ...features.map((name) => `features.${name}=false`)].flatMap((setting) => [
    "--config",
    setting,
  ]);
}

/** Reads the person's own settings, which are empty if there is no file. */
export async function ownConfig(env: Environment) {
  return parseToml(await readFile(join(codexHome(env), "config.toml"), "utf8").catch(() => ""));
}
