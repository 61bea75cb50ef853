import type { ToolBody } from "../../../protocol/item.ts";
import { type Fields, fieldsOf, textOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import type { Thread } from "../protocol.ts";
import { recordedCall, withResult } from "./recorded-calls.ts";

/** A message or a call. `key` is a call's id, or what `messageKey` gives. */
export type RolloutEntry = { key: string; at?: number; call?: ToolBody };

const MESSAGES = new Map([
  ["user_message", "user"],
  ["agent_message", "assistant"],
]);

/** Older versions gave a message no id, so it is known by its words. */
export function messageKey(kind: string, text: string): string {
  return `${kind}:${text.trim()}`;
}

/** Reads the calls and the times that a thread's file holds, in order. A compressed file gives nothing. */
export async function readRollout({ path, cwd }: Pick<Thread, "path" | "cwd">): Promise<RolloutEntry[]> {
  const entries: RolloutEntry[] = [];
  const calls = new Map<unknown, RolloutEntry>();
  const promptIndexes: number[] = [];
  for await (const line of path?.endsWith(".jsonl") ? linesOf(path) : []) {
    const record = recordOf(line);
    const payload = fieldsOf(record.payload);
    const type = textOf(payload.type);
    const at = Date.parse(textOf(record.timestamp)) || undefined;
    if (record.type === "response_item") {
      const call = recordedCall(payload, cwd, `call-at-${line.start}`);
      const entry = call ? { key: call.id, at, call } : calls.get(payload.call_id);
      if (call && entry) {
        entries.push(entry);
        calls.set(call.id, entry);
      } else if (entry?.call && type.endsWith("_output")) entry.call = withResult(entry.call, payload.output);
    } else if (type === "thread_rolled_back") {
      const [first] = promptIndexes.splice(Math.max(0, promptIndexes.length - Number(payload.num_turns)));
      entries.length = first ?? entries.length;
    } else {
      if (type === "user_message") promptIndexes.push(entries.length);
      const key = record.type === "event_msg" && keyOfEvent(payload);
      if (key) entries.push({ key, at });
    }
  }
  return entries;
}

function keyOfEvent({ type, message, item }: Fields): string | undefined {
  const kind = MESSAGES.get(textOf(type));
  return kind ? messageKey(kind, textOf(message)) : textOf(fieldsOf(item).id);
}
