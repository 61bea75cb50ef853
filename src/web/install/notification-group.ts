// The service worker is one classic script, so the app may import only types from this file.
import type { PushMessage } from "../../protocol/device.ts";

/** A notification shows one message, or stands for these. */
export type Shown = PushMessage | { kind: "group"; title: string; body: string; members: PushMessage[] };

/** This many chats with news share one notification. */
const GROUP_FROM = 4;
const LINES = 6;
/** The most pressing kinds come first. */
const COUNTS: [PushMessage["kind"][], string, string][] = [
  [["request", "question"], "needs you", "need you"],
  [["failed", "stuck"], "failed or is stuck", "failed or are stuck"],
  [["done"], "is done", "are done"],
];

function membersOf(shown: Shown): PushMessage[] {
  return shown.kind === "group" ? shown.members : [shown];
}

export function tagOf(shown: Shown): string {
  return shown.kind === "group" ? shown.kind : (shown.chat ?? shown.kind);
}

/** Returns what to show for a new message, and the tags of the notifications that this replaces. */
export function arrange(standing: Shown[], message: PushMessage): { show: Shown; close: string[] } {
  const all = [message, ...standing.flatMap(membersOf).filter(({ chat }) => chat !== message.chat)];
  const kinds = COUNTS.map(([some, one, many]) => ({ one, many, news: all.filter(({ kind }) => some.includes(kind)) }));
  const members = kinds.flatMap(({ news }) => news);
  const isGrouped = members.length >= GROUP_FROM || standing.some(({ kind }) => kind === "group");
  if (!message.chat || !isGrouped) return { show: message, close: [tagOf(message)] };
  const close = standing.map(tagOf);
  if (members.length < 2) return { show: members[0] ?? message, close };
  const counts = kinds.flatMap(({ news: { length }, one, many }) =>
    length ? `${length} ${length > 1 ? many : one}` : [],
  );
  const lines = members.slice(0, LINES).map(({ title, body }) => `${title} · ${body}`);
  const rest = members.length > LINES ? [`And ${members.length - LINES} more`] : [];
  return { show: { kind: "group", title: counts.join(", "), body: [...lines, ...rest].join("\n"), members }, close };
}
