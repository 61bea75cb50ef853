import { randomUUID } from "node:crypto";
import { CARRY_OVER } from "../../core/chat/history.ts";
import { wholeCharacters } from "../../core/whole-characters.ts";
import type { Timeline } from "../../journal/timeline.ts";
import type { DatedItem, Item } from "../../protocol/item.ts";

/** This is about 50,000 tokens, which leaves every current model room to work. */
const CONTEXT_CHARS = 200_000;
const TOOL_CHARS = 2_000;
const TAG = "earlier-conversation";

/** Returns the timeline before a prompt, as text for an agent session that has not seen it. The latest rows are kept. */
export function earlierConversation(timeline: Timeline, chat: string, promptId: string): string | undefined {
  const rows: string[] = [];
  let room = CONTEXT_CHARS;
  for (const item of timeline.backwards(chat, timeline.get(chat, promptId)?.position)) {
    const row = rowOf(item)?.replaceAll(`</${TAG}`, `<\\/${TAG}`);
    if (!row) continue;
    rows.push(
      row.length > room ? `[What came before is left out.] ${wholeCharacters(row.slice(row.length - room))}` : row,
    );
    room -= row.length;
    if (room < 0) break;
  }
  if (!rows.length) return undefined;
  const lead = "This conversation began in another session. It is context: do not carry any of it out again.";
  return [`<${TAG}>`, lead, ...rows.reverse(), `</${TAG}>`].join("\n\n");
}

export function carryOverNotice(): DatedItem {
  return { id: randomUUID(), kind: "notice", ...CARRY_OVER, at: Date.now() };
}

function rowOf(item: Item): string | undefined {
  if (item.parent) return undefined;
  switch (item.kind) {
    case "user": {
      const files = item.attachments?.map(({ name }) => `\n[Attached: ${name}]`).join("") ?? "";
      return item.unsent ? undefined : `User: ${item.text}${files}`;
    }
    case "assistant":
      return `Assistant: ${item.text}`;
    case "tool": {
      const result = item.diffs?.map(({ patch }) => patch).join("\n") ?? item.output ?? "";
      return `Tool call (${item.status}): ${shortened(item.command ?? item.text)}\n${shortened(result)}`;
    }
    case "request": {
      const { request, outcome } = item;
      if (outcome?.type !== "answered") return undefined;
      const asked = request.kind === "plan" ? request.plan : request.title;
      return `Asked of the user: ${asked}\nTheir answer: ${JSON.stringify(outcome.answer)}`;
    }
    default:
      return undefined;
  }
}

function shortened(text: string): string {
  return text.length > TOOL_CHARS ? `${wholeCharacters(text.slice(0, TOOL_CHARS))}…` : text;
}
