import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { dataPaths } from "../../client/paths.ts";
import { selfAndParents } from "../../workspace/containment.ts";
import type { Environment } from "../agent.ts";
import { type Fields, fieldsOf, textOf } from "../fields.ts";
import { ownConfig } from "./folder-config.ts";
import { codexHome } from "./installation.ts";

/** A thread that opens in this goes on hiding what the person's own profile hides, until it has Full access. */
export const OPENING_PROFILE = "reins-opening";
export const PLAN_PROFILE = "reins-plan";
export const SANDBOX_PROFILE = "reins-sandbox";

type Options = {
  cwd: string;
  /** This is Sandbox's access to each path. Without it, Codex refuses a switch to that profile. */
  sandbox?: Fields;
  opensIn?: string;
};

/** Defines the permission profiles of one process, whose threads may then enter them. */
export async function profileArgs(env: Environment, { cwd, sandbox, opensIn }: Options): Promise<string[]> {
  const config = await ownConfig(env);
  // An allow rule takes its command out of the sandbox unasked, unless that hides something. Any file will do.
  const againstRules = hasRules(env, cwd) ? { [dataPaths(env).journal]: "none" } : {};
  const denied = ownDenials(config, textOf(config.default_permissions));
  const profiles = {
    [OPENING_PROFILE]: { extends: ":read-only", filesystem: denied },
    [PLAN_PROFILE]: { extends: ":read-only", filesystem: { ...denied, ...againstRules } },
    ...(sandbox && { [SANDBOX_PROFILE]: { extends: ":workspace", filesystem: { ...sandbox, ...denied } } }),
  };
  // Codex refuses a profile unless one is named as the default.
  const first = opensIn ?? config.default_permissions ?? ":read-only";
  return [
    `default_permissions=${inlineToml(first)}`,
    ...Object.entries(profiles).map(([name, profile]) => `permissions.${name}=${inlineToml(profile)}`),
  ].flatMap((setting) => ["--config", setting]);
}

export function hasRules(env: Environment, cwd: string): boolean {
  const layers = ["/etc/codex", codexHome(env), ...selfAndParents(cwd).map((folder) => join(folder, ".codex"))];
  return layers.map((layer) => join(layer, "rules")).some((rules) => existsSync(rules) && readdirSync(rules).length);
}

function ownDenials(config: Fields, name: string, seen: string[] = []): Fields {
  if (!name || seen.includes(name)) return {};
  const profile = fieldsOf(fieldsOf(config.permissions)[name]);
  return { ...ownDenials(config, textOf(profile.extends), [...seen, name]), ...denialsIn(profile.filesystem) };
}

function denialsIn(table: unknown): Fields {
  const entries = Object.entries(fieldsOf(table)).flatMap(([path, access]): [string, unknown][] => {
    const inside = denialsIn(access);
    if (Object.keys(inside).length) return [[path, inside]];
    return access === "none" || access === "deny" ? [[path, access]] : [];
  });
  return Object.fromEntries(entries);
}

function inlineToml(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  return `{${Object.entries(fieldsOf(value)).map(([key, each]) => `${JSON.stringify(key)}=${inlineToml(each)}`)}}`;
}
