import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { endTree, type RunIdentifiers } from "./tree.ts";

const RECORD_NAME = /^[0-9a-f-]{36}$/;

/** Keeps a file for each run that may have a process left, named by its marker. The files outlast both keeper and host. */
export class Records {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  write({ marker, leader }: RunIdentifiers): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.#folder, marker), leader ? `${leader.pid} ${leader.start}` : "", { mode: 0o600 });
  }

  markers(): string[] {
    return existsSync(this.#folder) ? readdirSync(this.#folder).filter((name) => RECORD_NAME.test(name)) : [];
  }

  /** Ends a run whose keeper is gone. */
  async endStray(marker: string): Promise<void> {
    await endTree({ marker, leader: this.leader(marker) });
    this.remove(marker);
  }

  remove(marker: string): void {
    try {
      rmSync(join(this.#folder, marker));
    } catch {
      // A record that stays behind matches no process.
    }
  }

  /** Returns the first process of the run with that marker, which may have exited. */
  leader(marker: string): RunIdentifiers["leader"] {
    if (!RECORD_NAME.test(marker)) return undefined;
    try {
      const [, pid, start] = /^(\d+) (.+)$/.exec(readFileSync(join(this.#folder, marker), "utf8")) ?? [];
      return start ? { pid: Number(pid), start } : undefined;
    } catch {
      return undefined;
    }
  }
}
