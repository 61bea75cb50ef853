import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { homeOf } from "../system/programs.ts";
import { selfAndParents } from "../workspace/containment.ts";
import type { Environment } from "./agent.ts";
import { type Fields, fieldsOf } from "./fields.ts";

/** Returns those of `names` that the folder or a parent holds. Files in the home folder are the person's own. */
export function configFiles(names: string[], cwd: string, env: Environment): string[] {
  return selfAndParents(cwd)
    .filter((folder) => folder !== homeOf(env))
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .filter((file) => existsSync(file));
}

/** Reads an environment variable that holds JSON settings, so that Reins can add to them. */
export function jsonVariable(env: Environment, name: string): Fields {
  const errors: ParseError[] = [];
  const value = parse(env[name] || "{}", errors, { allowTrailingComma: true });
  if (errors.length) throw new Error(`The variable ${name} does not hold valid JSON.`);
  return fieldsOf(value);
}

/** Returns a folder that holds no project, so that no project's configuration loads. */
export function neutralFolder({ env }: { env: Environment }): string {
  return env.TMPDIR || tmpdir();
}
