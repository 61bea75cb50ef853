import type { Query } from "@anthropic-ai/claude-agent-sdk";
import type { CommandOutput, ToolBody } from "../../protocol/item.ts";
import { fieldsOf, textOf } from "../fields.ts";

/** The SDK has this method, and types for its request and reply, but leaves it out of `Query`. */
type OutputReader = { getTaskOutput(taskId: string): Promise<unknown> };

/** Returns the last 8 KiB that a command's task has printed. */
export async function taskOutput(query: Query, taskId: string): Promise<CommandOutput> {
  const { output, truncated } = fieldsOf(await (query as Query & OutputReader).getTaskOutput(taskId));
  // The row has the exit code, which the agent also appends to the output.
  return { text: textOf(output).replace(/\n?\[exited with code \d+\]\n$/, ""), truncated: truncated === true };
}

/** Gives the row of a background command that has ended the end of its output. */
export function withOutput(row: ToolBody, { text, truncated }: CommandOutput): ToolBody {
  const output = [truncated && "… (earlier output is left out)", text.trimEnd(), row.output].filter(Boolean).join("\n");
  return output ? { ...row, output } : row;
}
