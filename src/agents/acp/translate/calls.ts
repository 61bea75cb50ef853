import type { ContentBlock, ToolCallUpdate, ToolKind } from "@agentclientprotocol/sdk/unstable";
import type { Todo } from "../../../protocol/chat.ts";
import type { ToolBody, ToolCategory } from "../../../protocol/item.ts";
import type { Diff } from "../../../protocol/request.ts";
import { diffOf } from "../../diffs.ts";
import { commandLineOf, type Fields, fieldsOf, listOf, oneLine, textOf } from "../../fields.ts";
import { imagesIn } from "../../images.ts";

/** A call collects all that the agent has reported about one tool call so far. `id` is the id of its item. */
export type Call = {
  id: string;
  /** This is the chat's folder. */
  cwd: string;
  name?: string;
  title: string;
  kind: ToolKind;
  status: ToolBody["status"];
  input: Fields;
  path?: string;
  diffs?: Diff[];
  images?: string[];
  /** Each new text content replaces the one before. */
  text: string;
  /** Terminal output is appended to what came before. */
  printed: string;
};

const CATEGORIES: Partial<Record<ToolKind, ToolCategory>> = {
  execute: "command",
  read: "read",
  edit: "edit",
  delete: "edit",
  move: "edit",
  search: "search",
  fetch: "web",
};

export function newCall(id: string, cwd: string): Call {
  return { id, cwd, title: "Tool", kind: "other", status: "running", input: {}, text: "", printed: "" };
}

export function updatedCall(call: Call, update: ToolCallUpdate): Call {
  const content = update.content ?? [];
  const diffs = content.flatMap((part) =>
    part.type === "diff" ? diffOf(part.path, part.oldText || (part.newText ? null : ""), part.newText) : [],
  );
  if (!diffs.length) diffs.push(...newFileOf(call, update));
  const texts = content.flatMap((part) => (part.type === "content" ? textOfBlock(part.content) : []));
  const { terminal_output_delta: delta, terminal_output: output, terminal_exit: exit } = fieldsOf(update._meta);
  const raw = textOf(update.rawOutput) || textOf(fieldsOf(update.rawOutput).formatted_output);
  const failed = update.status === "failed" || Boolean(fieldsOf(exit).exit_code);
  const ended = failed ? "failed" : update.status === "completed" ? "done" : undefined;
  return {
    ...call,
    name: update.name ?? call.name,
    title: update.title || call.title,
    kind: update.kind ?? call.kind,
    status: call.status === "denied" ? "denied" : (ended ?? call.status),
    input: update.rawInput ? fieldsOf(update.rawInput) : call.input,
    path: update.locations?.[0]?.path ?? call.path,
    // OpenCode asks with the whole file, and reports the end with an excerpt.
    diffs: diffs.length && !(ended && call.diffs) ? diffs : call.diffs,
    ...imagesIn(content.flatMap((part) => (part.type === "content" ? part.content : []))),
    text: update.content ? texts.join("\n") || raw : raw || call.text,
    printed: call.printed + textOf(fieldsOf(delta ?? output).data),
  };
}

/** OpenCode gives no diff for a file that it writes unasked. Of a new one, its input and its result tell all. */
function newFileOf({ input }: Call, { rawInput, rawOutput }: ToolCallUpdate): Diff[] {
  const { content } = rawInput ? fieldsOf(rawInput) : input;
  const { exists, filepath } = fieldsOf(fieldsOf(rawOutput).metadata);
  if (exists !== false || typeof filepath !== "string" || typeof content !== "string") return [];
  return [diffOf(filepath, null, content)];
}

export function textOfBlock(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return block.uri;
  return block.type === "resource" && "text" in block.resource ? block.resource.text : `[${block.type}]`;
}

/** Returns the fields that a timeline row and a request both show for a call. */
export function describeCall({ kind, name, title, input, path, diffs, cwd }: Call) {
  const { command: given, description: _description, ...rest } = input;
  const words = Array.isArray(given) ? commandLineOf(given) : textOf(given);
  const command = kind === "execute" ? words || title : undefined;
  const others = Object.entries(command ? rest : input).filter(([, value]) => value !== cwd);
  return {
    tool: name ?? (kind === "other" ? oneLine(title) : kind),
    command,
    path: command ? undefined : (diffs?.[0]?.path ?? path),
    diffs,
    input: others.length && !diffs ? JSON.stringify(Object.fromEntries(others), null, 2) : undefined,
  };
}

export function toolItem(call: Call): ToolBody {
  const shown = describeCall(call);
  const { id, status, title, kind, cwd, images } = call;
  const file = kind === "edit" || kind === "read" ? shown.path : undefined;
  const more = (shown.diffs?.length ?? 0) > 1 ? ` and ${(shown.diffs?.length ?? 0) - 1} more` : "";
  const verb = kind === "read" ? "Read" : shown.diffs?.[0]?.created ? "Write" : "Edit";
  const text = file ? `${verb} ${file.startsWith(`${cwd}/`) ? file.slice(cwd.length + 1) : file}${more}` : title;
  const category = todosIn(call.input.todos) ? "todo" : (CATEGORIES[kind] ?? "other");
  const output = status === "running" ? undefined : call.printed || call.text || undefined;
  return {
    id,
    kind: "tool",
    text: oneLine(shown.command ?? text),
    category,
    status,
    ...shown,
    output,
    ...(images && { images }),
  };
}

/** Reads to-dos from ACP's plan entries, or from the input of OpenCode's to-do tool, which has the same shape. */
export function todosIn(entries: unknown): Todo[] | undefined {
  if (!Array.isArray(entries) || !listOf(entries).every(({ content }) => typeof content === "string")) return undefined;
  return listOf(entries).map(({ content, status }) => ({
    text: textOf(content),
    status: status === "in_progress" ? "active" : status === "pending" ? "pending" : "done",
  }));
}
