import { setImmediate as afterPendingOutput } from "node:timers/promises";
import type { Failure } from "../protocol/chat.ts";
import type { AgentProcess } from "./agent.ts";
import { type AgentProgram, exitFailure } from "./failures.ts";
import { Watchdog } from "./watchdog.ts";

const TIMEOUT_SECONDS = 60;

/** Ends a process that does not start, freezes or misbehaves, and tells why it went. */
export class Supervisor {
  /** Resolves when the process has gone, for whatever reason. */
  readonly lost: Promise<Failure>;
  readonly #process: AgentProcess;
  readonly #patienceMs: number;
  readonly #startTimer: NodeJS.Timeout;
  #watchdog: Watchdog | undefined;
  #fault: string | undefined;
  #started = false;
  #isOver = false;

  constructor(process: AgentProcess, program: AgentProgram & { timeoutSeconds?: number }) {
    const seconds = program.timeoutSeconds ?? TIMEOUT_SECONDS;
    this.#process = process;
    this.#patienceMs = seconds * 1000;
    process.stdout.on("data", () => this.#watchdog?.heard());
    this.#startTimer = setTimeout(() => this.abandon(`did not start within ${seconds} s`), this.#patienceMs);
    this.lost = process.exited.then(async (exit) => {
      this.release();
      await afterPendingOutput();
      return exitFailure(program, exit, this.#fault, this.#started);
    });
  }

  markStarted(): void {
    clearTimeout(this.#startTimer);
    this.#started = true;
  }

  /** The process may take as long as it likes, provided that it answers `ping` while `isBusy`. */
  watch(isBusy: () => boolean, ping: () => Promise<unknown>): void {
    if (this.#isOver) return;
    this.#watchdog = new Watchdog(this.#patienceMs, { isBusy, ping, frozen: () => this.abandon("stopped answering") });
  }

  /** Ends a process that misbehaves. `lost` then reports the fault. */
  abandon(how: string): void {
    this.#fault ??= how;
    void this.#process.end();
  }

  close(): Promise<void> {
    this.release();
    return this.#process.end();
  }

  /** Stops watching, and leaves the process running. */
  release(): void {
    this.#isOver = true;
    clearTimeout(this.#startTimer);
    this.#watchdog?.stop();
  }
}
