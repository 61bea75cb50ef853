import { stripVTControlCharacters } from "node:util";
import { outcomeText } from "../../client/outcome.ts";
import { approvedText } from "../../core/chat/plans.ts";
import { shortPromptId } from "../../core/chat/short-ids.ts";
import type { Item, ToolBody } from "../../protocol/item.ts";
import { type Lines, styled, type Text } from "../output.ts";
import { diffLines, oneLine, quoted, splitLines } from "./text.ts";

const PREVIEW_LINES = 12;

/** Formats one row of the timeline. An open request is left to `requestLines`. */
export function itemLines(item: Item, full = false): Lines {
  const lines = ownLines(item, full);
  return item.parent ? lines.map((line) => ["    ", line]) : lines;
}

function ownLines(item: Item, full: boolean): Text[] {
  switch (item.kind) {
    case "user":
      return [
        "",
        styled(
          "dim",
          oneLine(
            `[${shortPromptId(item.id)}]${item.by?.kind === "reins" ? " from Reins" : ""}${item.unsent ? " not sent" : ""}`,
          ),
        ),
        ...splitLines(item.text).map((line) => styled("bold", `> ${line}`)),
        ...(item.attachments ?? []).map(({ name }) => styled("dim", `> attached: ${name}`)),
        "",
      ];
    case "assistant":
      return item.text ? splitLines(item.text) : [];
    case "thinking":
      return full ? splitLines(item.text).map((line) => styled("dim", line)) : [];
    case "tool":
      return toolLines(item, full);
    case "request": {
      const { request, outcome } = item;
      if (!outcome) return [];
      const plan = request.kind === "plan" ? quoted(splitLines(approvedText(item) ?? request.plan)) : [];
      return [styled("dim", oneLine(`? ${request.title}: ${outcomeText(request, outcome)}`)), ...plan];
    }
    default: {
      const isError = item.kind === "notice" && (item.topic === "error" || item.job?.status === "failed");
      const isOwn = item.kind === "notice" && item.job?.kind === "own";
      const detail = item.detail && (isError || full || isOwn) ? quoted(splitLines(item.detail)) : [];
      return [styled(isError ? "red" : "dim", `· ${oneLine(item.text)}`), ...detail];
    }
  }
}

function toolLines({ text, command, status, diffs, output, category, ...call }: ToolBody, full: boolean): Text[] {
  const state = status === "running" && call.background ? "in the background" : status;
  const code = call.background && call.exitCode !== undefined ? `, exit code ${call.exitCode}` : "";
  const heading = [
    styled("cyan", command ? "$ " : "• "),
    oneLine(command ?? text),
    status === "done" && !code
      ? ""
      : styled(status === "running" || status === "done" ? "dim" : "red", ` (${state}${code})`),
  ];
  const showsOutput = output && (full || category === "command" || status === "failed");
  const changes = status === "done" ? diffs?.flatMap(diffLines) : undefined;
  const body = changes ?? (showsOutput ? splitLines(stripVTControlCharacters(output)) : []);
  if (full || body.length <= PREVIEW_LINES) return [heading, ...quoted(body)];
  const rest = styled("dim", "… `reins show --full` has the rest");
  return [heading, ...quoted([...body.slice(0, PREVIEW_LINES), rest])];
}
