import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { orUndefined } from "../../../system/or-undefined.ts";
import { identify, isRunning as isPidInUse, startTime } from "../../../system/process-table.ts";
import { SYSTEM } from "../../../system/traits.ts";
import type { Environment } from "../../agent.ts";
import { type Fields, fieldsOf } from "../../fields.ts";
import { configFolder } from "../environment.ts";
import { isFromSdk } from "./entries.ts";

/** `ps` gives whole seconds, by a clock that may have been adjusted. */
const CLOCK_SLACK_MS = 5_000;

/**
 * Finds the Claude Code processes that Reins did not start. Each keeps a note of itself, which a kill leaves behind.
 */
export class Terminals {
  readonly #env: Environment;
  #notes: Fields[] | undefined;

  constructor(env: Environment) {
    this.#env = env;
  }

  hasOpen(sessionId: string): boolean {
    if (!this.#notes) {
      this.#notes = readNotes(this.#env);
      // A list asks about thousands of sessions in one go.
      queueMicrotask(() => {
        this.#notes = undefined;
      });
    }
    return this.#notes.some((note) => note.sessionId === sessionId && !isFromSdk(note) && isRunning(note));
  }
}

/** Reads the note that a process keeps of itself. Returns `undefined` while it is missing, or half written. */
export function readNote(env: Environment, pid: number | string): Fields | undefined {
  return orUndefined(() => fieldsOf(JSON.parse(readFileSync(join(notesFolder(env), `${pid}.json`), "utf8"))));
}

function readNotes(env: Environment): Fields[] {
  const names = orUndefined(() => readdirSync(notesFolder(env))) ?? [];
  return names.flatMap((name) => /^(\d+)\.json$/.exec(name)?.[1] ?? []).map((pid) => readNote(env, pid) ?? {});
}

function notesFolder(env: Environment): string {
  return join(configFolder(env), "sessions");
}

/** Returns whether the process that wrote the note still runs, and not another that has been given its id. */
function isRunning({ pid, procStart, startedAt }: Fields): boolean {
  if (typeof pid !== "number" || pid <= 0 || !isPidInUse(pid)) return false;
  const start = identify(pid)?.start;
  if (start === undefined) return true;
  if (SYSTEM.countsStartInTicks && procStart !== undefined) return start.endsWith(` ${procStart}`);
  return !(startTime(start) > Number(startedAt) + CLOCK_SLACK_MS);
}
