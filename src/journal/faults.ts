import { dirname } from "node:path";
import { Refusal } from "../protocol/refusal.ts";

/** These are SQLite's result codes. A quota or a limit on file size shows as an I/O error. */
const CODES = { busy: 5, io: 10, corrupt: 11, full: 13, notADatabase: 26 };

export const DAMAGE_REMEDY =
  "Stop Reins, move it aside with its -wal file, and put a backup in its place. " +
  "With no backup Reins starts empty, and `reins sessions` lists the conversations that can be imported.";

function codeOf(error: unknown): number | undefined {
  // The higher bytes only refine the code.
  return error instanceof Error && "errcode" in error ? Number(error.errcode) & 0xff : undefined;
}

export function isDiskFault(error: unknown): boolean {
  return codeOf(error) === CODES.full || codeOf(error) === CODES.io;
}

export function isCorruption(error: unknown): boolean {
  return codeOf(error) === CODES.corrupt || codeOf(error) === CODES.notADatabase;
}

export function isLocked(error: unknown): boolean {
  return codeOf(error) === CODES.busy;
}

/** Returns a refusal if a person can do something about the error, and otherwise the error itself. */
export function explainFault(error: unknown, file: string): unknown {
  if (isCorruption(error)) return new Refusal("unavailable", `The journal ${file} is damaged. ${DAMAGE_REMEDY}`);
  if (!isDiskFault(error)) return error;
  const state = codeOf(error) === CODES.full ? "is full" : "is full, over its quota or failing";
  return new Refusal(
    "unavailable",
    `Nothing was saved: the disk that holds ${dirname(file)} ${state}. Free some space on it, then try again.`,
  );
}
