import type { ToolBody } from "../../../protocol/item.ts";
import { commandLineOf, type Fields, fieldsOf, listOf, oneLine, parseFields, textOf } from "../../fields.ts";
import type { ThreadItem } from "../protocol.ts";
import { jsonOf, rowOf } from "../translate/items.ts";
import { changesIn } from "./patch.ts";

const SHELL_TOOLS = ["exec_command", "shell_command", "shell", "container.exec", "local_shell"];
const SHELL = /(^|\/)(ba|z|da)?sh$/;
const TITLES = new Map([
  ["write_stdin", "Follow a running command"],
  ["update_plan", "Update the to-do list"],
  ["request_user_input", "Ask a question"],
  ["exec", "Run a script"],
]);

/** Codex puts a few lines about a command above what it printed. */
const HEADER =
  /^((?:(?:Chunk ID|Exit code|Wall time|Process|Original token count|Total output lines)\b.*\n)+)Output:\n?/;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;

/** Returns the row for a call as the model made it, if the record is one. It runs until `withResult`. */
export function recordedCall(record: Fields, cwd: string, spareId: string): ToolBody | undefined {
  const id = textOf(record.call_id) || textOf(record.id) || spareId;
  switch (record.type) {
    case "function_call":
      return callOf(id, textOf(record.namespace), textOf(record.name), parseFields(textOf(record.arguments)), cwd);
    case "custom_tool_call":
      return callOf(id, textOf(record.namespace), textOf(record.name), { input: record.input }, cwd);
    case "local_shell_call":
      return callOf(id, "", "local_shell", fieldsOf(record.action), cwd);
    case "web_search_call":
      return { ...callOf(id, "", "web_search", fieldsOf(record.action), cwd), status: "done" };
    default:
      return undefined;
  }
}

/** `result` is text, content blocks, or JSON with the exit code beside the text. */
export function withResult(call: ToolBody, result: unknown): ToolBody {
  const blocks = listOf(result).flatMap(({ text }) => textOf(text) || []);
  const whole = textOf(result) || textOf(fieldsOf(result).content) || blocks.join("\n");
  const { output: wrapped, metadata } = parseFields(whole);
  const [header = "", facts = ""] = HEADER.exec(whole) ?? [];
  const output = metadata && typeof wrapped === "string" ? wrapped : whole.slice(header.length);
  const exitCode = Number(fieldsOf(metadata).exit_code ?? EXIT_CODE.exec(facts)?.[1]);
  const ran = Boolean(metadata || header);
  const status = exitCode ? "failed" : ran ? "done" : statusOf(output);
  return { ...call, status, ...(output && { output }), ...(exitCode && call.category === "command" && { exitCode }) };
}

/** A call that never ran has only Codex's reason for a result. */
function statusOf(reason: string): ToolBody["status"] {
  if (/^.{0,200}rejected by user/.test(reason)) return "denied";
  if (/^(Wall time.*\n)?aborted\b/.test(reason)) return "interrupted";
  return /^(\S+ (verification )?failed|failed (in sandbox|to parse)|execution error|unsupported call)/.test(reason)
    ? "failed"
    : "done";
}

function callOf(id: string, namespace: string, name: string, input: Fields, cwd: string): ToolBody {
  const item = itemOf(id, name, input, cwd);
  const row = item && rowOf(item, cwd, true);
  if (row?.kind === "tool") return row;
  const tool = namespace ? `${namespace.replace(/_+$/, "")}__${name}` : name;
  const category = tool.startsWith("mcp__") ? "mcp" : name === "update_plan" ? "todo" : "other";
  const text = TITLES.get(tool) ?? oneLine(tool.replace(/^mcp__(.+?)__/, "$1: "));
  return { id, kind: "tool", tool, category, status: "running", text, input: jsonOf(input) };
}

/** Gives the call the shape that it would have had live, if it has one. */
function itemOf(id: string, name: string, input: Fields, cwd: string): ThreadItem | undefined {
  const folder = textOf(input.workdir ?? input.working_directory) || cwd;
  const given = input.cmd ?? input.command;
  const words = Array.isArray(given) ? given.map(textOf) : [];
  const isShell = SHELL_TOOLS.includes(name);
  const patch = name === "apply_patch" ? input.input : isShell && words[0] === "apply_patch" && words[1];
  const changes = changesIn(textOf(patch), folder);
  if (changes.length) return { id, type: "fileChange", changes, status: "inProgress" };
  if (name === "view_image") return { id, type: "imageView", path: textOf(input.path) };
  if (name === "web_search") return { id, type: "webSearch", query: textOf(input.query ?? input.url) };
  const command = isShell && (textOf(given) || scriptIn(words));
  if (!command) return undefined;
  const unknown = { processId: null, aggregatedOutput: null, exitCode: null };
  return { id, type: "commandExecution", command, cwd: folder, status: "inProgress", ...unknown };
}

function scriptIn(words: string[]): string {
  const [program = "", flag = "", script = ""] = words;
  if (words.length === 3 && SHELL.test(program) && /^-l?c$/.test(flag)) return script;
  return commandLineOf(words);
}
