import { type Fields, fieldsOf, listOf, textOf } from "../../fields.ts";

/** Says what a transcript's record is to the conversation. Much that has the user's role was never typed by anyone. */
export type Entry =
  | { kind: "prompt"; id: string; text: string; images: string[]; steered?: true }
  /** A slash command or a `!` shell command, as it was typed. */
  | { kind: "command"; id: string; text: string }
  | { kind: "output" | "taskEnd"; text: string }
  /** A `caveat` tells the model that a command follows, and a `summary` follows a `compaction`. */
  | { kind: "reply" | "results" | "compaction" | "summary" | "caveat" | "other" };

const OTHER: Entry = { kind: "other" };
const FOR_THE_MODEL = /^\s*<(system-reminder|ide_\w+)>[\s\S]*?<\/\1>\s*/;

export function entryOf(record: Fields): Entry {
  const id = textOf(record.uuid);
  switch (record.type) {
    case "assistant":
      return { kind: "reply" };
    case "user":
      return userEntry(id, record);
    case "attachment":
      return steeredEntry(id, fieldsOf(record.attachment));
    case "system":
      if (record.subtype === "compact_boundary") return { kind: "compaction" };
      return (record.subtype === "local_command" && markedEntry(id, textOf(record.content))) || OTHER;
    default:
      return OTHER;
  }
}

export function blocksOf(record: Fields): Fields[] {
  const { content } = fieldsOf(record.message);
  return typeof content === "string" ? [{ type: "text", text: content }] : listOf(content);
}

/** Returns whether a record or a process is the Agent SDK's, as all of Reins' own are. */
export function isFromSdk({ entrypoint }: Fields): boolean {
  return entrypoint === "sdk-ts";
}

export function tagged(tag: string, text: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? "" : text.slice(start + tag.length + 2, end).trim();
}

function userEntry(id: string, record: Fields): Entry {
  const blocks = blocksOf(record);
  if (blocks.some(({ type }) => type === "tool_result")) return { kind: "results" };
  if (record.isCompactSummary) return { kind: "summary" };
  const text = typedText(blocks);
  if (text.startsWith("<local-command-caveat>")) return { kind: "caveat" };
  const marked = markedEntry(id, text);
  if (marked) return record.isMeta && marked.kind !== "taskEnd" ? OTHER : marked;
  const isGenerated = record.isMeta || record.promptSource === "system" || record.rowSource === "harness";
  return isGenerated || text.startsWith("[Request interrupted by user") ? OTHER : promptEntry(id, blocks);
}

function steeredEntry(id: string, { type, prompt, commandMode, source_uuid, isMeta }: Fields): Entry {
  if (type !== "queued_command") return OTHER;
  const blocks = blocksOf({ message: { content: prompt } });
  if (commandMode === "task-notification") return { kind: "taskEnd", text: typedText(blocks) };
  return isMeta ? OTHER : promptEntry(textOf(source_uuid) || id, blocks, true);
}

function promptEntry(id: string, blocks: Fields[], steered?: true): Entry {
  const text = typedText(blocks);
  const images = blocks.map(imageData).filter(Boolean);
  return text || images.length ? { kind: "prompt", id, text, images, steered } : OTHER;
}

function imageData({ type, source }: Fields): string {
  return type === "image" ? textOf(fieldsOf(source).data) : "";
}

function markedEntry(id: string, text: string): Entry | undefined {
  const [, tag = ""] = /^<([a-z-]+)>/.exec(text) ?? [];
  if (tag === "task-notification") return { kind: "taskEnd", text };
  if (tag === "bash-input") return { kind: "command", id, text: `!${tagged(tag, text)}` };
  if (tag === "command-name" || tag === "command-message") {
    return { kind: "command", id, text: `${tagged("command-name", text)} ${tagged("command-args", text)}`.trim() };
  }
  const [, source] = /^(bash|local-command)-std(?:out|err)$/.exec(tag) ?? [];
  if (!source) return undefined;
  return { kind: "output", text: `${tagged(`${source}-stdout`, text)}\n${tagged(`${source}-stderr`, text)}`.trim() };
}

function typedText(blocks: Fields[]): string {
  return blocks
    .filter((block) => !imageData(block))
    .map(({ type, text }) => (type === "text" ? textOf(text).replace(FOR_THE_MODEL, "") : `[${textOf(type)}]`))
    .filter(Boolean)
    .join("\n");
}
