import { isAbsolute, relative, sep } from "node:path";
import type { ToolBody, ToolCategory } from "../../../protocol/item.ts";
import { type Fields, listOf, oneLine, textOf } from "../../fields.ts";
import { appliedDiff } from "./diffs.ts";

/** `subject` is the input field that follows the verb. `shown` are the other fields that need no JSON view. */
type Look = { category: ToolCategory; verb: string; subject?: string; shown?: string[] };

const SHELL: Look = {
  category: "command",
  verb: "Run",
  subject: "command",
  shown: ["description", "timeout", "run_in_background"],
};
const SUBAGENT: Look = { category: "subagent", verb: "Subagent:", subject: "description" };

const LOOKS = new Map<string, Look>(
  Object.entries({
    Bash: SHELL,
    PowerShell: SHELL,
    Read: { category: "read", verb: "Read", subject: "file_path" },
    Write: { category: "edit", verb: "Write", subject: "file_path", shown: ["content"] },
    Edit: { category: "edit", verb: "Edit", subject: "file_path", shown: ["old_string", "new_string", "replace_all"] },
    NotebookEdit: { category: "edit", verb: "Edit", subject: "notebook_path", shown: ["new_source"] },
    Glob: { category: "search", verb: "Find files", subject: "pattern" },
    Grep: { category: "search", verb: "Search for", subject: "pattern" },
    ToolSearch: { category: "search", verb: "Look up tools:", subject: "query" },
    WebFetch: { category: "web", verb: "Fetch", subject: "url" },
    WebSearch: { category: "web", verb: "Search the web for", subject: "query" },
    Agent: SUBAGENT,
    Task: SUBAGENT,
    TodoWrite: { category: "todo", verb: "Update the to-do list" },
    TaskCreate: { category: "todo", verb: "Add to-do:", subject: "subject" },
    TaskUpdate: { category: "todo", verb: "Update to-do", subject: "taskId" },
    TaskGet: { category: "todo", verb: "Read to-do", subject: "taskId" },
    TaskList: { category: "todo", verb: "Read the to-do list" },
    TaskStop: { category: "other", verb: "Stop background work" },
    ScheduleWakeup: { category: "other", verb: "Wake-up:", subject: "reason" },
    CronCreate: { category: "other", verb: "Set a wake-up:", subject: "prompt" },
    CronDelete: { category: "other", verb: "Cancel wake-up", subject: "id" },
    CronList: { category: "other", verb: "List the wake-ups" },
    Skill: { category: "other", verb: "Use skill", subject: "skill" },
    EnterPlanMode: { category: "other", verb: "Enter Plan" },
    ExitPlanMode: { category: "other", verb: "Propose a plan", shown: ["plan", "planFilePath"] },
    AskUserQuestion: { category: "other", verb: "Ask a question", shown: ["questions"] },
  } satisfies Record<string, Look>),
);

export type CallView = Pick<ToolBody, "tool" | "category" | "text" | "command" | "path" | "input">;

export function categoryOf(tool: string): ToolCategory {
  return lookOf(tool).category;
}

/** Describes how a call reads, in a row or on a card. */
export function describeCall(tool: string, input: Fields, cwd: string): CallView {
  const { category, verb, subject = "", shown = [] } = lookOf(tool);
  const value = textOf(input[subject]);
  const path = subject.endsWith("_path") ? shortPath(value, cwd) : "";
  const hasMore = Object.keys(input).some((key) => key !== subject && !shown.includes(key));
  const isCutShort = category !== "command" && !path && oneLine(`${verb} ${value}`) !== `${verb} ${value}`.trim();
  return {
    tool,
    category,
    text: oneLine(`${verb} ${path || value}`),
    ...(category === "command" && { command: value }),
    ...(path && { path }),
    ...((hasMore || isCutShort) && { input: JSON.stringify(input, null, 2) }),
  };
}

/** `content` is what the model is told, and `result` is the tool's own structured account. */
export function describeResult(
  call: CallView,
  input: Fields,
  content: unknown,
  result: Fields,
): Pick<ToolBody, "diffs" | "output" | "folder"> {
  if (call.category === "edit") return { diffs: [appliedDiff(call.tool, input, call.path ?? "", result)] };
  // What the model is told of these is instruction for the model.
  if (call.tool === "EnterPlanMode" || call.tool === "ExitPlanMode") return {};
  const output = outputText(call.category === "subagent" ? (result.content ?? content) : content);
  const left = call.tool === "ExitWorktree" && (result.restoredCwd ?? result.originalCwd);
  const folder = textOf(call.tool === "EnterWorktree" ? result.worktreePath : left);
  return { ...(output && { output }), ...(folder && { folder }) };
}

export function outputText(content: unknown): string {
  const text = Array.isArray(content)
    ? listOf(content)
        .map((block) => textOf(block.text) || `[${textOf(block.tool_name) || textOf(block.type)}]`)
        .join("\n")
    : textOf(content);
  return /^<tool_use_error>([\s\S]*)<\/tool_use_error>$/.exec(text)?.[1] ?? text;
}

function lookOf(tool: string): Look {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  if (server) return { category: "mcp", verb: `Use ${name} (${server})` };
  return LOOKS.get(tool) ?? { category: "other", verb: `Use ${tool}` };
}

function shortPath(path: string, cwd: string): string {
  if (!isAbsolute(path)) return path;
  const inside = relative(cwd, path);
  return inside && inside.split(sep)[0] !== ".." ? inside : path;
}
