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

/** Adds what the call's row in the timeline tells about it. */
export function describeCall(call: RunningCall, { command, text }: ToolBody): void {
  if (call.file || (call.shell && call.label)) return;
  const label = command ?? text;
  call.label = label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH)}…` : label;
  if (!command) return;
  const writes = shellWrites(command, shellPath(call.cwd));
  call.shell = { ...writes, firstWrites: writes.isBrief ? new Map() : sampleFirstWrites(call, writes.targets) };
}

/** Notes when each file is first written, which tells the command's write from a save later in a long command. */
function sampleFirstWrites(call: RunningCall, targets: string[]): Map<string, number> {
  const { cwd, startedAt = 0 } = call;
  const found = new Map<string, number>();
  const waiting = new Set(targets);
  const sample = () => {
    if (call.endedAt || Date.now() > startedAt + FIRST_WRITE_MS) return;
    for (const target of waiting) {
      const changedAt = changeTime(resolve(cwd, target));
      if (changedAt < startedAt - CLOCK_SLACK_MS) continue;
      found.set(target, changedAt);
      waiting.delete(target);
    }
    if (waiting.size) setTimeout(sample, SAMPLE_MS).unref();
  };
  sample();
  return found;
}

function changeTime(file: string): number {
  try {
    return lstatSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  } catch {
    return 0;
  }
}
