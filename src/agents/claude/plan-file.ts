import { dirname, join, resolve } from "node:path";
import type { Environment } from "../agent.ts";
import { configFolder } from "./environment.ts";
import { settingsInForce } from "./settings.ts";

/**
 * Returns whether `path` lies where Claude Code keeps plans. With no plan written, the path in a call is the model's
 * own word.
 */
export async function isPlanFile(env: Environment, cwd: string, trusted: boolean, path: string): Promise<boolean> {
  const chosen = (await settingsInForce(env, cwd, trusted)).flatMap(({ plansDirectory }) =>
    typeof plansDirectory === "string" ? resolve(cwd, plansDirectory) : [],
  );
  return path.endsWith(".md") && [join(configFolder(env), "plans"), ...chosen].includes(dirname(resolve(path)));
}

/** Returns whether `path` lies in the usual folder for plans, whatever the settings say. */
export function isUsualPlanFile(configFolder: string, path: string): boolean {
  return dirname(path) === join(configFolder, "plans") && path.endsWith(".md");
}
