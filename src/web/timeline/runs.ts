import type { Item, ToolCategory } from "../../protocol/item.ts";
import { pictureReadBy } from "../pictures/named-pictures.ts";

export const FEWEST_CALLS = 3;

const PHRASES: Partial<Record<ToolCategory, [verb: string, one: string, many: string]>> = {
  read: ["read", "file", "files"],
  search: ["ran", "search", "searches"],
  command: ["ran", "command", "commands"],
  web: ["made", "web request", "web requests"],
};
const OTHER = ["made", "tool call", "tool calls"];

/** Tells whether a row may be folded. A call that runs, fails, edits, delegates or has a picture stays in sight. */
export function isRoutine(item: Item): boolean {
  if (item.kind === "thinking") return !item.streaming;
  if (item.kind === "tool" && (item.attachments || pictureReadBy(item))) return false;
  if (item.kind === "tool") return item.status === "done" && item.category !== "edit" && item.category !== "subagent";
  if (item.kind !== "request" || item.request.kind !== "permission") return false;
  return item.outcome?.type === "answered" && item.outcome.answer.type === "allow" && !item.outcome.answer.remember;
}

/** Such as "Read 4 files, ran 2 commands". */
export function describeRun(items: Item[]): string {
  const subjects = new Map<string[], Set<string>>();
  for (const item of items) {
    if (item.kind !== "tool") continue;
    const phrase = PHRASES[item.category] ?? OTHER;
    const subject = (item.category === "read" && item.path) || item.id;
    subjects.set(phrase, (subjects.get(phrase) ?? new Set<string>()).add(subject));
  }
  const text = [...subjects]
    .map(([[verb, one, many], { size }]) => `${verb} ${size.toLocaleString()} ${size === 1 ? one : many}`)
    .join(", ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}
