import { approvedText } from "../core/chat/plans.ts";
import type { Chat } from "../protocol/chat.ts";
import type { Item, RequestBody, ToolBody } from "../protocol/item.ts";
import { MODE_LABELS } from "../protocol/mode.ts";
import type { Client } from "./client.ts";
import { outcomeText } from "./outcome.ts";
import { readTimeline } from "./timeline.ts";

export type ExportFormat = "markdown" | "json";

const COLOURS = /\p{Cc}\[[\d;]*m/gu;

/** Exports a chat with all of its timeline, nothing clipped. The JSON is a `Chat` with `items`. */
export async function exportChat(client: Client, chatId: string, format: ExportFormat): Promise<string> {
  const chat = await client.call("chat/get", { chat: chatId });
  const items = await readTimeline(client, chat.id, { whole: true });
  return `${format === "json" ? JSON.stringify({ ...chat, items }, null, 2) : toMarkdown(chat, items)}\n`;
}

/** Whatever a person or an agent wrote is fenced or escaped, so it can't pass for another row, or load an image. */
export function toMarkdown(chat: Chat, items: Item[]): string {
  const facts = [chat.model ?? chat.agent, MODE_LABELS[chat.mode], chat.cwd, new Date(chat.createdAt).toISOString()];
  const blocks = [`# ${inline(chat.title)}`, inline(facts.join(" · ")), ...items.flatMap(itemBlocks)];
  return blocks.filter(Boolean).join("\n\n");
}

type Blocks = (string | undefined)[];

function itemBlocks(item: Item): Blocks {
  const heading = (text: string) => (item.parent ? `#### Subagent: ${text}` : `### ${text}`);
  switch (item.kind) {
    case "user":
      return [
        item.parent ? heading("Prompt") : "## Prompt",
        fenced([item.text, ...(item.attachments ?? []).map(({ name }) => `Attached: ${name}`)].join("\n")),
      ];
    case "assistant":
      return item.text ? [heading("Reply"), fenced(item.text, "markdown")] : [];
    case "thinking":
      return item.text ? [heading("Thinking"), fenced(item.text)] : [];
    case "tool":
      return [heading(`${inline(item.tool)} (${item.status})`), ...toolBlocks(item)];
    case "request":
      return [heading(inline(item.request.title)), ...requestBlocks(item)];
    default:
      return [`> ${inline(item.text)}`, fenced(item.detail)];
  }
}

function toolBlocks({ text, command, input, diffs = [], output }: ToolBody): Blocks {
  const changes = diffs.flatMap(({ path, patch }) => [inline(path), fenced(patch, "diff")]);
  return [
    command ? fenced(command, "sh") : inline(text),
    fenced(input, "json"),
    ...changes,
    fenced(output?.replace(COLOURS, "")),
  ];
}

function requestBlocks(item: RequestBody): Blocks {
  const { request, outcome } = item;
  const questions = request.kind === "question" ? request.questions.map(({ question }) => inline(question)) : [];
  return [
    request.kind === "plan" ? fenced(approvedText(item) ?? request.plan, "markdown") : undefined,
    ...questions,
    inline(outcome ? outcomeText(request, outcome) : "Not answered yet"),
  ];
}

/** The fence is longer than any run of backticks in the text. */
function fenced(text: string | undefined, language = "text"): string | undefined {
  if (!text) return undefined;
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  const lines = text.replaceAll("\r\n", "\n").replace(/\n$/, "");
  return `${fence}${language}\n${lines}\n${fence}`;
}

function inline(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*_[\]<>#|~&]|^[-+]/g, "\\$&");
}
