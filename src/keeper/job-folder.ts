import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { JobExit, JobOutput } from "../protocol/job.ts";

const SEGMENT_BYTES = 128_000;
const KEPT_SEGMENTS = 8;

/**
 * Holds a job's log and its exit, which the job's runner writes and any host reads. The log is a few files, each named
 * by the offset at which it starts, so dropping the oldest output moves nothing.
 */
export class JobFolder {
  readonly path: string;
  #segment = 0;
  #written = 0;

  constructor(path: string) {
    this.path = path;
  }

  append(text: string): void {
    if (this.#written - this.#segment >= SEGMENT_BYTES) {
      this.#segment = this.#written;
      for (const start of this.#segments().slice(0, -KEPT_SEGMENTS)) rmSync(this.#file(start));
    }
    appendFileSync(this.#file(this.#segment), text, { mode: 0o600 });
    this.#written += Buffer.byteLength(text);
  }

  /** Returns the next piece, which is empty if the log has nothing after `offset`. */
  read(offset: number): Omit<JobOutput, "exit"> {
    const segments = this.#segments();
    const start = segments.findLast((each) => each <= offset) ?? segments[0];
    if (start === undefined) return { text: "", skipped: false, next: offset };
    const from = Math.max(offset, start);
    const bytes = readIfPresent(this.#file(start))?.subarray(from - start);
    // The runner has just dropped this segment.
    if (!bytes) return this.read(offset);
    return { text: bytes.toString(), skipped: from > offset, next: from + bytes.length };
  }

  /** Returns all that the log still has. */
  text(): string {
    return this.#segments()
      .map((start) => readIfPresent(this.#file(start)) ?? "")
      .join("");
  }

  exit(): JobExit | null {
    return JSON.parse(readIfPresent(join(this.path, "exit.json"))?.toString() || "null");
  }

  writeExit(exit: JobExit): void {
    writeFileSync(join(this.path, "exit.tmp"), JSON.stringify(exit), { mode: 0o600 });
    renameSync(join(this.path, "exit.tmp"), join(this.path, "exit.json"));
  }

  #segments(): number[] {
    const names = readdirSync(this.path).filter((name) => name.endsWith(".log"));
    return names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
  }

  #file(start: number): string {
    return join(this.path, `${start}.log`);
  }
}

function readIfPresent(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
