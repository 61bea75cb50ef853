import type { DatedItem, ItemBody, ToolBody } from "../../../protocol/item.ts";
import type { Thread, ThreadItem, Turn } from "../protocol.ts";
import { promptOf, rowOf } from "../translate/items.ts";
import { messageKey, type RolloutEntry } from "./rollout.ts";

/**
 * Builds a thread's timeline from the turns that Codex replays. For most sessions of earlier versions those lack the
 * commands and the times, so both are filled in from the rollout, each call at its place between the replayed items.
 */
export function timelineOf(
  thread: Pick<Thread, "cwd" | "createdAt">,
  turns: Turn[],
  rollout: RolloutEntry[],
): DatedItem[] {
  const replayed = new Set(turns.flatMap(({ items }) => items.map(({ id }) => id)));
  // A search may be recorded without its id, so one that Codex replays could not be told from a missing one.
  const replaysSearches = turns.some(({ items }) => items.some(({ type }) => type === "webSearch"));
  const isMissing = ({ id, category }: ToolBody) => !replayed.has(id) && !(category === "web" && replaysSearches);
  const places = new Map<string, number[]>();
  for (const [index, { key }] of [...rollout.entries()].reverse()) {
    places
      .set(key, places.get(key) ?? [])
      .get(key)
      ?.push(index);
  }
  const rows: DatedItem[] = [];
  let passed = 0;

  function add(row: ItemBody, time: number | null | undefined) {
    const at = time || (rows.at(-1)?.at ?? thread.createdAt * 1000);
    rows.push(row.kind === "tool" && row.status === "running" ? { ...row, status: "interrupted", at } : { ...row, at });
  }

  function addCallsUpTo(end: number) {
    for (const { call, at } of rollout.slice(passed, end)) if (call && isMissing(call)) add(call, at);
    passed = end;
  }

  function nextPlace(key: string): number | undefined {
    const later = places.get(key) ?? [];
    while ((later.at(-1) ?? Infinity) < passed) later.pop();
    return later.pop();
  }

  for (const { items, startedAt } of turns) {
    for (const item of items) {
      const place = nextPlace(item.id) ?? nextPlace(keyOf(item));
      if (place !== undefined) addCallsUpTo(place);
      const row = item.type === "userMessage" ? promptOf(item) : rowOf(item, thread.cwd);
      const turnStart = item === items[0] ? (startedAt ?? 0) * 1000 : undefined;
      if (row) add(row, item.startedAtMs || rollout[place ?? -1]?.at || item.completedAtMs || turnStart);
    }
  }
  addCallsUpTo(rollout.length);
  return rows;
}

function keyOf(item: ThreadItem): string {
  if (item.type === "agentMessage") return messageKey("assistant", item.text);
  if (item.type !== "userMessage") return item.id;
  return messageKey("user", item.content.map((part) => (part.type === "text" ? part.text : "")).join(""));
}
