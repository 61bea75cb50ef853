import { relative } from "node:path";
import type { NoticeBody, TextBody, ToolBody, UserBody } from "../../../protocol/item.ts";
import type { Diff } from "../../../protocol/request.ts";
import { diffOf } from "../../diffs.ts";
import { listOf, oneLine, textOf } from "../../fields.ts";
import { imagesIn } from "../../images.ts";
import { ADDED_TO_PROMPT, NOTE } from "../../prompt-content.ts";
import type { FileChange, ThreadItem } from "../protocol.ts";

/** Codex's own UIs say this to the model when a plan is approved. */
export const APPROVED = "Implement the approved plan.";

const STATUSES = {
  inProgress: "running",
  completed: "done",
  failed: "failed",
  declined: "denied",
  interrupted: "interrupted",
} as const;

/** Matches a shell with one word for its script, which is made of quoted and plain pieces. */
const IN_SHELL =
  /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/bin\/(?:ba|z|da)?sh -l?c ((?:'[^']*'|"(?:[^"\\]|\\.)*"|[^\s'"\\])+)$/s;

/** Returns the prompt that a person sent, under the id that it was sent with. A message of Reins's own is none. */
export function promptOf(item: ThreadItem & { type: "userMessage" }): UserBody | undefined {
  const texts = item.content.flatMap((part) => (part.type === "text" ? part.text : []));
  if (texts[0] === APPROVED || NOTE.test(texts[0] ?? "")) return undefined;
  const text = texts.flatMap((each) => each.replace(ADDED_TO_PROMPT, "") || []).join("\n");
  const images = item.content.flatMap(
    (part) => (part.type === "image" && /^data:[^,]*;base64,(.+)/s.exec(part.url ?? "")?.[1]) || [],
  );
  return { id: item.clientId ?? item.id, kind: "user", text, ...(images.length > 0 && { images }) };
}

/** Returns the timeline's row for anything but a prompt, if it has one. Some items have no status but `isRunning`. */
export function rowOf(item: ThreadItem, cwd: string, isRunning = false): TextBody | ToolBody | NoticeBody | undefined {
  const { id } = item;
  switch (item.type) {
    case "agentMessage":
    case "plan":
      return item.text ? { id, kind: "assistant", text: item.text } : undefined;
    case "reasoning": {
      const text = (item.summary.length ? item.summary : item.content).join("\n\n");
      return text ? { id, kind: "thinking", text } : undefined;
    }
    case "contextCompaction":
      return isRunning
        ? undefined
        : { id, kind: "notice", topic: "compaction", text: "The conversation was compacted" };
    default: {
      const call = callOf(item, cwd);
      const own = "status" in item ? STATUSES[item.status] : undefined;
      return call && { id, kind: "tool", status: own ?? (isRunning ? "running" : "done"), ...call };
    }
  }
}

function callOf(item: ThreadItem, cwd: string): Omit<ToolBody, "id" | "kind" | "status"> | undefined {
  switch (item.type) {
    case "commandExecution": {
      const command = scriptOf(item.command);
      return {
        ...{ tool: "exec_command", category: "command", text: oneLine(command), command },
        ...(item.cwd !== cwd && { input: jsonOf({ cwd: item.cwd }) }),
        ...(item.aggregatedOutput && { output: item.aggregatedOutput }),
        ...(item.exitCode && { exitCode: item.exitCode }),
      };
    }
    case "fileChange": {
      const diffs = item.changes.flatMap(diffsOf);
      const [{ path, created } = { path: "" }] = diffs;
      const verb = item.changes[0]?.kind.type === "delete" ? "Delete" : created ? "Write" : "Edit";
      const more = diffs.length > 1 ? ` and ${diffs.length - 1} more` : "";
      return {
        tool: "apply_patch",
        category: "edit",
        text: oneLine(`${verb} ${shown(path, cwd)}${more}`),
        path,
        diffs,
      };
    }
    case "mcpToolCall": {
      const content = listOf(item.result?.content);
      const output = item.error?.message ?? content.flatMap(({ text }) => textOf(text) || []).join("\n");
      return {
        ...{ tool: `mcp__${item.server}__${item.tool}`, category: "mcp", input: jsonOf(item.arguments) },
        ...{ text: oneLine(`${item.server}: ${item.tool}`), output: output || undefined, ...imagesIn(content) },
      };
    }
    case "collabAgentToolCall": {
      const output = Object.values(item.agentsStates).flatMap(({ message }) => message || []);
      const category = item.tool === "spawnAgent" ? "subagent" : "other";
      const text = oneLine(item.prompt ?? `Subagents: ${item.tool}`);
      return { tool: item.tool, category, text, output: output.join("\n\n") || undefined };
    }
    case "subAgentActivity":
      return item.kind === "started"
        ? { tool: "spawnAgent", category: "subagent", text: oneLine(item.agentPath) }
        : undefined;
    case "webSearch":
      return { tool: "web_search", category: "web", text: oneLine(`Search the web: ${item.query}`) };
    case "imageView":
      return { tool: "view_image", category: "read", text: oneLine(`Read ${shown(item.path, cwd)}`), path: item.path };
    case "imageGeneration": {
      const text = oneLine(item.revisedPrompt ?? "Make an image");
      return { tool: "image_generation", category: "other", text, ...(item.result && { images: [item.result] }) };
    }
    default:
      return undefined;
  }
}

/** Returns the script that a system shell is given, or else the whole command line. */
export function scriptOf(commandLine: string): string {
  const word = IN_SHELL.exec(commandLine)?.[1];
  if (word === undefined) return commandLine;
  return word.replace(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"/gs,
    (_, single?: string, double = "") => single ?? double.replace(/\\(["\\$`])/g, "$1"),
  );
}

/** An added or deleted file comes as its text. A move changes two paths, and both are shown. */
function diffsOf({ path, kind, diff }: FileChange): Diff[] {
  if (kind.type === "add") return [diffOf(path, null, diff)];
  if (kind.type === "delete") return [diffOf(path, diff, "")];
  const patch = diff.replace(/\n*(\nMoved to: .*)?$/, "");
  return kind.move_path
    ? [
        { path: kind.move_path, patch, created: true },
        { path, patch: "" },
      ]
    : [{ path, patch }];
}

function shown(path: string, cwd: string): string {
  return path.startsWith(`${cwd}/`) ? relative(cwd, path) : path;
}

export function jsonOf(value: unknown): string {
  return JSON.stringify(value, null, 2);
}
