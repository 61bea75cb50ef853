import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { SYSTEM } from "./traits.ts";
import { shimTarget } from "./windows.ts";

type Environment = Record<string, string | undefined>;

export type Command = { command: string; args: string[] };

const WINDOWS = process.platform === "win32";

/** This runs the first executable among the arguments before `--`, with the arguments after it. */
const RUN_FIRST_FOUND =
  'for n; do [ -f "$n" ] && [ -x "$n" ] && break; done; while [ "$1" != -- ]; do shift; done; shift; exec "$n" "$@"';

export function homeOf(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}

/**
 * Returns the full path of a program. Given a bare name, `spawn` could run a file of the working folder: Windows looks
 * there first, and so does any system for an empty or relative entry of `PATH`.
 */
export function findProgram(command: string, env: Environment = process.env, windows = WINDOWS): string | undefined {
  const path = command.replace(/^~(?=[\\/])/, () => homeOf(env));
  const candidates = isAbsolute(path) ? [path] : searchPath(env).map((folder) => join(folder, path));
  if (!windows) return candidates.find(isExecutable);
  // The file without an ending that npm puts beside its shim is a script for sh, which Windows can't start.
  return candidates
    .flatMap((file) => (/\.(exe|cmd)$/i.test(file) ? file : [`${file}.exe`, `${file}.cmd`]))
    .find((file) => isExecutable(file) && (!isBatchFile(file) || readShim(file)));
}

/**
 * On Windows, npm installs a program as a batch file. Only cmd.exe runs those, and it would interpret the arguments.
 * This returns the command that the file stands for, and any other command unchanged.
 */
export function withoutShim({ command, args }: Command): Command {
  const target = isBatchFile(command) && readShim(command);
  if (!target) return { command, args };
  const program = join(dirname(command), ...target.path);
  if (!target.nodeArgs) return { command: program, args };
  return { command: nodePath(), args: [...target.nodeArgs, program, ...args] };
}

function isBatchFile(file: string): boolean {
  return /\.cmd$/i.test(file);
}

function readShim(file: string) {
  return shimTarget(readFileSync(file, "utf8"));
}

/** Works like `findProgram`, but throws if there is none. */
export function programPath(command: string, env?: Environment): string {
  const path = findProgram(command, env);
  if (!path) throw new Error(`${command} is not installed, or is not on the PATH.`);
  return path;
}

/** Returns the path of a Node binary, even after an upgrade has removed the one that runs this process. */
export function nodePath(): string {
  return nodeCandidates().find(isExecutable) ?? process.execPath;
}

/** Returns a command that chooses as `nodePath` does each time it runs. A hook may run days after it was set. */
export function nodeCommand(args: string[]): Command {
  if (!SYSTEM.removesRunningPrograms) return { command: process.execPath, args };
  return { command: "/bin/sh", args: ["-c", RUN_FIRST_FOUND, "reins", ...nodeCandidates(), "--", ...args] };
}

function nodeCandidates(): string[] {
  // A pinned release holds a link to Node. That is no use if Node needs libraries that go with it, as Homebrew's does.
  const pinned = Reflect.get(process.config.variables, "node_shared_openssl") ? [] : [import.meta.dirname];
  const fallbacks = [...pinned, ...searchPath(process.env)].map((folder) => join(folder, "node"));
  return [process.execPath, ...fallbacks.filter(isExecutable)];
}

function searchPath(env: Environment): string[] {
  const folders = (env.PATH ?? (WINDOWS ? "" : "/usr/bin:/bin")).split(delimiter);
  return folders
    .map((folder) => (WINDOWS ? folder.replaceAll('"', "") : folder))
    .filter((folder) => isAbsolute(folder));
}

function isExecutable(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
