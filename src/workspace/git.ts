import { spawn } from "node:child_process";
import { Refusal } from "../protocol/refusal.ts";
import { findProgram } from "../system/programs.ts";

export type Environment = Record<string, string | undefined>;

export type GitOptions = {
  cwd: string;
  env: Environment;
  config?: Record<string, string>;
  input?: Buffer | string;
  /** Exit codes other than 0 that are an answer. */
  answers?: (code: number) => boolean;
  /** Output past this is not read. */
  mostBytes?: number;
};

/** Who the person is, and where git and their settings are. The other `GIT_` variables would redirect a command. */
const PERSONAL = /^GIT_(AUTHOR_|COMMITTER_|SSH|EXEC_PATH$|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/;

export function gitEnvironment(env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => !name.startsWith("GIT_") || PERSONAL.test(name));
  return { ...Object.fromEntries(kept), GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0" };
}

export function git(args: string[], options: GitOptions): Promise<{ output: Buffer; code: number }> {
  const { cwd, input, answers, mostBytes = Number.POSITIVE_INFINITY } = options;
  // Unlike `-c`, this takes any key, such as a filter's name with "=" in it.
  const settings = Object.entries(options.config ?? {});
  const env: Environment = { ...options.env, GIT_CONFIG_COUNT: String(settings.length) };
  settings.forEach(([key, value], index) => {
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = value;
  });
  return new Promise((resolve, reject) => {
    const program = findProgram("git", env);
    if (!program)
      return reject(new Refusal("unavailable", "Git could not be run: it is not installed, or not on the PATH."));
    const child = spawn(program, args, { cwd, env, windowsHide: true });
    const chunks: Buffer[] = [];
    let bytes = 0;
    let said = "";
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > mostBytes) child.kill();
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      said = (said + text).slice(-4_000);
    });
    child.stdin.on("error", () => {}).end(input);
    child.on("error", (error) =>
      reject(new Refusal("unavailable", `Git could not be run in ${cwd}: ${error.message}`)),
    );
    const finish = (code: number | null) => {
      const output = Buffer.concat(chunks.splice(0));
      if (code === 0 || bytes > mostBytes || (code !== null && answers?.(code))) resolve({ output, code: code ?? 0 });
      else reject(new Refusal("unavailable", `Git said: ${said.trim() || output.toString().trim().slice(-4_000)}`));
    };
    child.on("close", finish);
    // A hook's background child holds git's standard error open, for as long as it runs.
    const drained = new Promise((resolve) => child.stdout.on("close", resolve));
    child.on("exit", (code) => void drained.then(() => setTimeout(finish, 100, code).unref()));
  });
}

/** Splits `-z` output into its records. Names stay bytes, one to a character. */
export function records(output: Buffer): string[] {
  return output.toString("latin1").split("\0").slice(0, -1);
}

export function asInput(lines: string[]): Buffer {
  return Buffer.from(lines.map((line) => `${line}\0`).join(""), "latin1");
}

/** A name of bytes as a person reads it. */
export function shown(path: string): string {
  return Buffer.from(path, "latin1").toString();
}

export function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function onDisk(folder: string, path: string): Buffer {
  return Buffer.from(`${asBytes(folder)}/${path}`, "latin1");
}

/** The folders that a relative path leads through, outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
