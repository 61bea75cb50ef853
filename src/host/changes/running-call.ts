import { lstatSync } from "node:fs";
import { resolve, sep } from "node:path";
import { CLOCK_SLACK_MS } from "../../core/attribution.ts";
import { shellWrites } from "../../core/shell-writes.ts";
import type { ToolBody } from "../../protocol/item.ts";
import { Disk } from "../../workspace/disk.ts";
import { asBytes } from "../../workspace/git.ts";
import type { RunningCall } from "./folder-history.ts";

const LABEL_LENGTH = 200;
const SAMPLE_MS = 20;
/** A command that has not written a file by then may have skipped that step. */
const FIRST_WRITE_MS = 5_000;
/** A call that names more files than this, or a larger one, waits for a snapshot, which does not hold the host up. */
const MOST_WATCHED = 100;
const MOST_WATCHED_BYTES = 2 ** 20;

/** Writes an absolute path as a POSIX shell does, without a drive. */
export function shellPath(path: string): string {
  return sep === "/" ? path : path.replace(/^\w:/, "").replaceAll(sep, "/");
}

/** Adds what is known about a call, as it is announced and as its row changes. A command starts in `folder`. */
export function describeCall(call: RunningCall, { command, text }: Partial<ToolBody>, folder = call.cwd): void {
  if (call.file) return;
  const label = command ?? text;
  if (label) call.label = label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH)}…` : label;
  if (call.shell) sampleFirstWrites(call);
  else if (command) call.shell = { ...shellWrites(command, shellPath(folder)), firstWrites: new Map() };
}

/**
 * Chooses the files to read around a call. It chooses none if only a snapshot can tell what the call's names stand for:
 * a folder, a pattern, a move, the ignore rules, or the removal of a file that `isRecorded` does not know.
 */
export function chooseWatched(call: RunningCall, isRecorded: (path: string) => boolean): void {
  const { cwd, file, shell } = call;
  const names = new Set(file ? [shellPath(file)] : shell?.named);
  if (names.size > MOST_WATCHED || shell?.arrivals.some(({ from }) => from)) return;
  const [disk, root] = [new Disk(cwd), shellPath(cwd)];
  const watched: string[] = [];
  let isConfined = !!file || shell?.reach === "named";
  for (const name of names) {
    const pattern = file ? -1 : name.search(/[*?[{]/);
    const plain = pattern < 0 ? name : name.slice(0, name.lastIndexOf("/", pattern));
    if (`${root}/`.startsWith(`${plain}/`)) return;
    const path = asBytes(plain.slice(root.length + 1));
    if (!plain.startsWith(`${root}/`) || disk.obstacle(path)) {
      // It may lead back into the folder.
      isConfined = false;
      continue;
    }
    const stats = disk.stat(path);
    if (stats?.isDirectory() || (stats?.size ?? 0) > MOST_WATCHED_BYTES || /(^|\/)\.gitignore$/.test(path)) return;
    if (stats && shell?.removals.includes(name) && !isRecorded(path)) return;
    isConfined &&= !stats || (stats.isFile() && stats.nlink === 1);
    if (pattern < 0) watched.push(path);
  }
  Object.assign(call, { watched, isConfined });
}

export function keepSampling(call: RunningCall): void {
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
