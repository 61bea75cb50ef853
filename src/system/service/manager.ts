import { execFile } from "node:child_process";
import { Refusal } from "../../protocol/refusal.ts";
import { findProgram } from "../programs.ts";

export type Definition = { command: string[]; env: Record<string, string> };

/** A service manager keeps one program running for this user. */
export interface Manager {
  /** The service is installed if this exists. */
  readonly file: string;
  render(definition: Definition): string;
  /** Refuses if the manager can't be reached. */
  check(): Promise<void>;
  /** Makes the file count from now on. Leaves a running host alone, as does `disable`. */
  enable(): Promise<void>;
  disable(): Promise<void>;
  /** Does nothing if the service runs. */
  start(): Promise<void>;
  stop(): Promise<void>;
}

/** Returns the tool's output, or refuses in the tool's own words. */
export function control(tool: string, args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    const refuse = (cause: string) =>
      reject(new Refusal("unavailable", `\`${tool} ${args.join(" ")}\` failed: ${cause}`));
    const program = findProgram(tool);
    if (!program) return refuse(`${tool} is not installed.`);
    execFile(program, args, { timeout: 60_000, maxBuffer: 64_000_000 }, (error, stdout, stderr) =>
      error ? refuse(stderr.trim() || error.message) : resolve(stdout),
    );
  });
}
