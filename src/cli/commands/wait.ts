import { applyChatEvent, type ChatView } from "../../core/view.ts";
import { type Chat, nextQueued } from "../../protocol/chat.ts";
import { failureText, headingLines } from "../format/chat.ts";
import { itemLines } from "../format/item.ts";
import { requestLines } from "../format/request.ts";
import { EXIT, type Lines, print, warn } from "../output.ts";
import { watchChat } from "../watch.ts";

export async function run(id: string, { timeout }: { timeout?: number }): Promise<void> {
  const waiting = new AbortController();
  let view: ChatView | undefined;
  let timer: NodeJS.Timeout | undefined;
  await watchChat(id, waiting.signal, (event) => {
    view = applyChatEvent(view, event);
    // Time runs from the first event, so that there is always a chat to print.
    if (timeout !== undefined) timer ??= setTimeout(() => waiting.abort(), timeout * 1000);
    if (view && exitCode(view.chat) !== undefined) waiting.abort();
  }).finally(() => clearTimeout(timer));
  if (view) report(view);
}

function exitCode({ status, queue }: Chat): number | undefined {
  if (status === "waiting") return EXIT.waiting;
  if (status === "failed") return EXIT.failed;
  return status === "idle" && !nextQueued(queue) ? EXIT.done : undefined;
}

function report(view: ChatView): void {
  const { chat } = view;
  const code = exitCode(chat) ?? EXIT.timedOut;
  process.exitCode = code;
  print(chat, () => [
    ...headingLines(chat),
    ...lastReply(view),
    ...chat.requests.flatMap((request) => requestLines(chat, request)),
  ]);
  if (code === EXIT.failed) warn(failureText(chat));
  if (code === EXIT.timedOut) warn("Time is up, and the chat is still at work.");
}

function lastReply({ items }: ChatView): Lines {
  const last = items.findLast(({ kind, parent }) => !parent && (kind === "assistant" || kind === "user"));
  return last?.kind === "assistant" ? ["", ...itemLines(last)] : [];
}
