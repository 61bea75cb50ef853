import { type ChildProcess, execFile } from "node:child_process";
import { findProgram } from "./programs.ts";

/** Each of these holds off sleep for as long as the command after its arguments runs. */
const TOOLS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["caffeinate", "-i"],
  linux: ["systemd-inhibit", "--what=idle:sleep", "--who=Reins", "--why=An agent is at work"],
};

/** Starting a process would hold up the prompt that begins the work, and no machine falls asleep this soon. */
const DELAY_MS = 1_000;

/** Holds off sleep with the system's own tool. That runs `cat` on a pipe, so it lets go however this process ends. */
export class KeepAwake {
  readonly #env: Record<string, string | undefined>;
  readonly #report: (problem: string) => void;
  readonly #tool: string[];
  #timer: NodeJS.Timeout | undefined;
  #holder: ChildProcess | undefined;
  #hasReported = false;

  constructor(env: Record<string, string | undefined>, report: (problem: string) => void, platform = process.platform) {
    this.#env = env;
    this.#report = report;
    this.#tool = TOOLS[platform] ?? [];
  }

  set(awake: boolean): void {
    if (awake) {
      this.#timer ??= setTimeout(() => this.#hold(), DELAY_MS).unref();
      return;
    }
    clearTimeout(this.#timer);
    this.#holder?.stdin?.end();
    this.#timer = this.#holder = undefined;
  }

  #hold(): void {
    const [name, ...args] = this.#tool;
    const tool = name && findProgram(name, this.#env);
    if (!tool) return;
    this.#holder = execFile(tool, [...args, "/bin/cat"], { env: this.#env, cwd: "/" }, (error) => {
      if (error && !this.#hasReported) this.#report(error.message);
      this.#hasReported ||= !!error;
    });
    this.#holder.stdin?.on("error", () => {});
  }
}
