import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { headOf } from "../../workspace/head.ts";
import { repositoryRoot } from "../../workspace/repository-root.ts";
import type { Environment } from "../agent.ts";
import { configFolder } from "./environment.ts";
import { folderInstructions } from "./instructions.ts";
import { configFiles, resolved, settingsInForce } from "./settings.ts";

/** The settings, instructions and branch that a process in `cwd` would start with. */
export async function readAtStart(env: Environment, cwd: string, trusted: boolean): Promise<unknown> {
  const own = ["CLAUDE.md", "agents", "skills", "commands"].map((name) => join(configFolder(env), name));
  const changedAt = async (file: string) => [file, (await stat(file).catch(() => undefined))?.mtimeMs];
  const root = repositoryRoot(resolved(cwd));
  return Promise.all([
    settingsInForce(env, cwd, trusted),
    folderInstructions(env, cwd),
    Promise.all([...own.filter(existsSync), ...configFiles(env, cwd)].map(changedAt)),
    root && headOf(root),
  ]);
}
