import { accessSync, constants, existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { selfAndParents } from "../../workspace/containment.ts";
import type { Environment } from "../agent.ts";
import { type Fields, fieldsOf } from "../fields.ts";

export function homeOf(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}

/** Relative entries of `PATH` are left out: they would run a program that the chat's folder holds. */
export function findProgram(command: string, env: Environment): string | undefined {
  const path = command.replace(/^~(?=[\\/])/, () => homeOf(env));
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter((each) => isAbsolute(each));
  const candidates = isAbsolute(path) ? [path] : folders.map((folder) => join(folder, path));
  return candidates.flatMap((file) => (process.platform === "win32" ? [file, `${file}.exe`] : file)).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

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
