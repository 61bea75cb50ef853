import { lstatSync } from "node:fs";
import { resolve, sep } from "node:path";
import { shellWrites } from "../../core/shell-writes.ts";
import type { ToolBody } from "../../protocol/item.ts";
import type { RunningCall } from "./folder-history.ts";

const LABEL_LENGTH = 200;
const SAMPLE_MS = 20;
/** A command that has not written a file by then may have skipped that step. */
const FIRST_WRITE_MS = 5_000;
/** File times come from a coarser clock than `Date.now()`. */
export const CLOCK_SLACK_MS = 10;

/** Writes an absolute path as a POSIX shell does, without a drive. */
export function shellPath(path: string): string {
  return sep === "/" ? path : path.replace(/^\w:/, "").replaceAll(sep, "/");
}

/** Adds what the call's row in the timeline tells about it, as the call starts and as it ends. */
export function describeCall(call: RunningCall, { command, text }: ToolBody): void {
  if (call.file) return;
  const label = command ?? text;
  call.label = label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH)}…` : label;
  if (call.shell) sampleFirstWrites(call);
  else if (command) {
    call.shell = { ...shellWrites(command, shellPath(call.cwd)), firstWrites: new Map() };
    keepSampling(call);
  }
}

function keepSampling(call: RunningCall): void {
  if (!call.endedAt && sampleFirstWrites(call)) setTimeout(keepSampling, SAMPLE_MS, call).unref();
}

/**
 * Notes when each file that a command names is first written, which tells the command's write from a later save.
 * Returns whether there is more to wait for.
 */
function sampleFirstWrites({ cwd, shell, startedAt = 0 }: RunningCall): boolean {
  if (!shell || Date.now() > startedAt + FIRST_WRITE_MS) return false;
  const waiting = shell.targets.filter((target) => !shell.firstWrites.has(target));
  for (const target of waiting) {
    const changedAt = changeTime(resolve(cwd, target));
    if (changedAt >= startedAt - CLOCK_SLACK_MS) shell.firstWrites.set(target, changedAt);
  }
  return waiting.length > 0;
}

function changeTime(file: string): number {
  try {
    return lstatSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  } catch {
    return 0;
  }
}
