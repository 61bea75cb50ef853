import type { Item } from "../../protocol/item.ts";
import type { FollowEvent } from "../follow-feed.ts";
import { type Lines, printLines, write } from "../output.ts";
import { attentionLines, headingLines } from "./chat.ts";
import { itemLines } from "./item.ts";

/** Prints a chat as it happens. A terminal can't rewrite a row, so each is printed when it has something new. */
export function livePrinter(): (event: FollowEvent) => void {
  /** Tracks how much of each reply is on the screen. */
  const written = new Map<string, number>();
  const lastPrinted = new Map<string, string>();
  let begun = false;
  let midLine = false;

  function stream(id: string, text: string): void {
    written.set(id, (written.get(id) ?? 0) + text.length);
    if (!text) return;
    write(text.replaceAll("\r\n", "\n"));
    midLine = !text.endsWith("\n");
  }

  function endLine(): void {
    if (midLine) write("\n");
    midLine = false;
  }

  function printIfChanged(id: string, lines: Lines): void {
    const content = JSON.stringify(lines);
    if (lastPrinted.get(id) === content) return;
    lastPrinted.set(id, content);
    if (lines.length) endLine();
    printLines(lines);
  }

  function printItem(item: Item): void {
    if (item.kind === "assistant" && !item.parent) {
      stream(item.id, item.text.slice(written.get(item.id) ?? 0));
      if (!item.streaming) endLine();
    } else if (item.kind === "request") {
      // Only the outcome is new.
      printIfChanged(item.id, itemLines(item).slice(0, 1));
    } else if (!isIncomplete(item)) printIfChanged(item.id, itemLines(item));
  }

  return (event) => {
    if (event.type === "item") printItem(event.item);
    else if (event.type === "text") {
      if (written.has(event.itemId)) stream(event.itemId, event.text);
    } else {
      if (!begun) printLines(headingLines(event.chat));
      begun = true;
      // The first chat comes before its timeline, and what it needs belongs after that.
      queueMicrotask(() => printIfChanged("", attentionLines(event.chat)));
    }
  };
}

/** Of running tools only commands and subagents take long enough to be worth a line of their own. */
function isIncomplete(item: Item): boolean {
  if (item.kind === "tool") return item.status === "running" && !item.command && item.category !== "subagent";
  return item.kind === "assistant" && Boolean(item.streaming);
}
