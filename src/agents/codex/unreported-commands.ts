import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import type { ToolBody } from "../../protocol/item.ts";
import { fieldsOf, parseFields, textOf } from "../fields.ts";
import type { Notification } from "./protocol.ts";
import { recordedCall, withResult } from "./sessions/recorded-calls.ts";

const NEWLINE = 10;

export type RolloutPlace = {
  path: string;
  /** The file has been dealt with up to here. */
  offset: number;
  /** These commands have no result in the file yet. One that Codex has reported is `null`. */
  open: Record<string, ToolBody | null>;
};

/** Returns the place where a thread's next turn will be recorded. */
export function endOfRollout(path: string | null): RolloutPlace | undefined {
  return path ? { path, offset: statSync(path, { throwIfNoEntry: false })?.size ?? 0, open: {} } : undefined;
}

/**
 * Codex reports nothing of a command that its sandbox made fail at once, although part of it may have run. This
 * returns the rows of those that came before a notification, from the thread's file, and moves `place` past them.
 * It reads synchronously, so that the rows keep their order.
 */
export function unreportedCommands(place: RolloutPlace, cwd: string, { method, params }: Notification): ToolBody[] {
  if (method !== "item/started" && method !== "turn/completed") return [];
  if (method === "item/started" && params.item.type === "commandExecution") place.open[params.item.id] = null;
  // After a restart of the host, the file is ahead of the output.
  const until = method === "item/started" ? params.item.startedAtMs : ((params.turn.completedAt ?? 0) + 1) * 1000;
  const rows: ToolBody[] = [];
  const bytes = bytesFrom(place.path, place.offset);
  for (let start = 0, end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    const record = parseFields(bytes.toString("utf8", start, end));
    if (Date.parse(textOf(record.timestamp)) > (until ?? 0)) break;
    place.offset += end + 1 - start;
    const payload = fieldsOf(record.payload);
    const id = textOf(payload.call_id);
    const call = place.open[id];
    if (payload.type === "function_call_output") {
      const row = call && withResult(call, payload.output);
      if (row?.exitCode) rows.push(row);
      delete place.open[id];
    } else if (payload.type === "function_call" && call === undefined) {
      const made = recordedCall(payload, cwd, id);
      if (made?.category === "command") place.open[id] = made;
    }
  }
  return rows;
}

/** Codex makes the file only once the thread has a prompt. */
function bytesFrom(path: string, offset: number): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const bytes = Buffer.alloc(Math.max(0, fstatSync(file).size - offset));
    return bytes.subarray(0, readSync(file, bytes, { position: offset }));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
