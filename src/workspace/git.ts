import { spawn } from "node:child_process";
import { relative, sep } from "node:path";
import { Refusal } from "../protocol/refusal.ts";
import { signalGroup } from "../system/process-group.ts";
import { findProgram } from "../system/programs.ts";
import { SYSTEM } from "../system/traits.ts";

export type Environment = Record<string, string | undefined>;

export type GitOptions = {
  cwd: string;
  env: Environment;
  config?: Record<string, string>;
  input?: Buffer | string;
  /** This says which exit codes other than 0 are an answer, and no failure. */
  answers?: (code: number) => boolean;
  /** Output past this is not read. */
  mostBytes?: number;
  /** Git, with all that it has started, is ended once it has printed nothing for this long. */
  silenceMs?: number;
};

/** Turns what `git version` prints into a number that can be compared, such as 2038 for 2.38. */
export function gitRelease(version: string): number {
  const [, major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(version)?.map(Number) ?? [];
  return major * 1000 + minor;
}

/** These say who the person is, and where git and their settings are. Other `GIT_` variables would redirect a command. */
const PERSONAL = /^GIT_(AUTHOR_|COMMITTER_|SSH|SSL_|EXEC_PATH$|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/;

/** Nobody is at the host's screen, so git, ssh and credential helpers must fail where they would ask. */
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
};

/** Git takes this name on every system. Git for Windows fails on the one that `os.devNull` gives there. */
export const NO_FILE = "/dev/null";

export function gitEnvironment(env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => !name.startsWith("GIT_") || PERSONAL.test(name));
  return { ...Object.fromEntries(kept), ...NO_PROMPTS, GIT_OPTIONAL_LOCKS: "0" };
}

export function git(args: string[], options: GitOptions): Promise<{ output: Buffer; code: number }> {
  const { cwd, input, answers, silenceMs, mostBytes = Number.POSITIVE_INFINITY } = options;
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
    // In a session of its own, git has no terminal for ssh to ask on, and a Ctrl+C for the host does not cut it short.
    const child = spawn(program, args, { cwd, env, windowsHide: true, detached: SYSTEM.hasSessions });
    const chunks: Buffer[] = [];
    let bytes = 0;
    let said = "";
    const giveUp = () => {
      const waited = `Git was stopped after ${Math.round((silenceMs ?? 0) / 1000)} seconds with no answer.`;
      reject(new Refusal("unavailable", `${waited} Run \`git ${args[0]}\` in ${cwd} to see what it waits for.`));
      signalGroup(child, "SIGTERM");
    };
    const silence = silenceMs ? setTimeout(giveUp, silenceMs).unref() : undefined;
    for (const event of ["exit", "error"]) child.on(event, () => clearTimeout(silence));
    child.stdout.on("data", (chunk: Buffer) => {
      silence?.refresh();
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > mostBytes) child.kill();
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      silence?.refresh();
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

/** Turns a name of bytes into the text that a person reads. */
export function shown(path: string): string {
  return Buffer.from(path, "latin1").toString();
}

export function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function onDisk(folder: string, path: string): Buffer {
  return Buffer.from(`${asBytes(folder)}/${path}`, "latin1");
}

/** Returns the folders that a relative path leads through, outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Returns a test for whether a path from `root` lies in `folder`, which is absolute and need not be under `root`. */
export function isUnder(root: string, folder: string): (path: string) => boolean {
  const prefix = `${asBytes(relative(root, folder).replaceAll(sep, "/"))}/`;
  return (path) => `${path}/`.startsWith(prefix);
}
