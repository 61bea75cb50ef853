import { setMaxListeners } from "node:events";
import { applyChatEvent, type ChatView } from "../../core/view.ts";
import { type Chat, nextQueued } from "../../protocol/chat.ts";
import { failureText, headingLines } from "../format/chat.ts";
import { itemLines } from "../format/item.ts";
import { requestLines } from "../format/request.ts";
import { shortId } from "../format/text.ts";
import { EXIT, type Lines, print, warn } from "../output.ts";
import { watchChat } from "../watch.ts";

/** Of several chats, the one whose code comes first here decides. */
const PRECEDENCE = [EXIT.timedOut, EXIT.failed, EXIT.waiting, EXIT.done];

export async function run(ids: string[], { timeout, any }: { timeout?: number; any?: boolean }): Promise<void> {
  const waiting = new AbortController();
  // Each chat's watcher listens to it.
  setMaxListeners(0, waiting.signal);
  const latest: (ChatView | undefined)[] = ids.map(() => undefined);
  const known = () => latest.filter((view) => view !== undefined);
  let timer: NodeJS.Timeout | undefined;
  const watch = (id: string, index: number) =>
    watchChat(id, waiting.signal, (event) => {
      latest[index] = applyChatEvent(latest[index], event);
      if (known().length < ids.length) return;
      // Time runs from when all are known, so that there are always chats to print.
      if (timeout !== undefined) timer ??= setTimeout(() => waiting.abort(), timeout * 1000);
      if (any ? known().some(isSettled) : known().every(isSettled)) waiting.abort();
    });
  await Promise.all(ids.map(watch)).finally(() => {
    clearTimeout(timer);
    waiting.abort();
  });
  const views = known();
  report(any && views.some(isSettled) ? views.filter(isSettled) : views, ids.length > 1);
}

function isSettled({ chat }: ChatView): boolean {
  return exitCode(chat) !== EXIT.timedOut;
}

function exitCode({ status, queue }: Chat): number {
  if (status === "waiting") return EXIT.waiting;
  if (status === "failed") return EXIT.failed;
  return status === "idle" && !nextQueued(queue) ? EXIT.done : EXIT.timedOut;
}

function report(views: ChatView[], several: boolean): void {
  const chats = views.map(({ chat }) => chat);
  process.exitCode = PRECEDENCE.find((code) => chats.some((chat) => exitCode(chat) === code));
  print(several ? chats : chats[0], () =>
    views.flatMap((view, index) => [
      index > 0 && "",
      ...headingLines(view.chat),
      ...lastReply(view),
      ...view.chat.requests.flatMap((request) => requestLines(view.chat, request)),
    ]),
  );
  for (const chat of chats) {
    const name = several ? `chat ${shortId(chat.id)}` : "the chat";
    if (exitCode(chat) === EXIT.failed) warn(failureText(chat));
    if (exitCode(chat) === EXIT.timedOut) warn(`Time is up, and ${name} is still at work.`);
  }
}

function lastReply({ items }: ChatView): Lines {
  const last = items.findLast(({ kind, parent }) => !parent && (kind === "assistant" || kind === "user"));
  return last?.kind === "assistant" ? ["", ...itemLines(last)] : [];
}
