import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { TERMINAL_OPENING, TERMINAL_REPORT } from "../protocol/terminal.ts";
import { replaceFile } from "../system/replace-file.ts";
import type { DataPaths } from "./paths.ts";

/** It has an `opening` if no host has heard of the terminal session. */
const NOTE = z.object({ opening: TERMINAL_OPENING.optional(), report: TERMINAL_REPORT });

export type TerminalNote = z.infer<typeof NOTE>;

/** What a terminal could not tell the host, left where the next host finds it. */
export class TerminalNotes {
  readonly #folder: string;

  constructor(paths: DataPaths) {
    this.#folder = join(paths.home, "terminals");
  }

  write(note: TerminalNote): void {
    replaceFile(this.#file(note.report.stay), JSON.stringify(note));
  }

  read(id: string): TerminalNote | undefined {
    try {
      return NOTE.parse(JSON.parse(readFileSync(this.#file(id), "utf8")));
    } catch {
      return undefined;
    }
  }

  all(): TerminalNote[] {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    return readdirSync(this.#folder).flatMap((name) => this.read(name.replace(/\.json$/, "")) ?? []);
  }

  remove(id: string): void {
    rmSync(this.#file(id), { force: true });
  }

  #file(id: string): string {
    return join(this.#folder, `${id}.json`);
  }
}
