import pLimit from "p-limit";
import type { Client } from "../../client/client.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { Item } from "../../protocol/item.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { TerminalOpened } from "../../protocol/terminal.ts";
import { followFeed } from "../follow-feed.ts";
import { livePrinter } from "../format/live.ts";
import { printLines, styled, write } from "../output.ts";

/** This much of the last turn is shown above what happens next. */
const PAST_ITEMS = 6;
const ESCAPE = "\x1b";
const LEAVE_KEYS = ["\x03", "\x04"];

type Watch = {
  client: Client;
  chat: string;
  /** The terminal has asked for the chat already. */
  isWanted: boolean;
  claim(now: boolean): Promise<TerminalOpened>;
};

/**
 * Shows a chat that runs elsewhere. Resolves with it once this terminal has it, or with nothing if the person leaves.
 */
export function watchUntilClaimed({ client, chat, isWanted, claim }: Watch): Promise<Chat | undefined> {
  const { stdin, stdout } = process;
  const feed = followFeed(livePrinter());
  let wanted: "idle" | "now" | undefined = isWanted ? "idle" : undefined;
  let waitsFor: string | undefined;
  const oneAtATime = pLimit(1);
  let hasFooter = false;
  let isOver = false;

  function eraseFooter(): void {
    if (hasFooter) stdout.write("\r\x1b[K");
    hasFooter = false;
  }

  /** The status is one row, so that it can be erased. It is hidden while a reply is being written on the last row. */
  function drawFooter(): void {
    const view = handle.view.get();
    if (isOver || !view || view.items.some((item) => item.kind === "assistant" && item.streaming)) return;
    const state = client.connection.get().status === "online" ? view.chat.status : "the host is away";
    const text =
      wanted && waitsFor
        ? `Waiting, because ${waitsFor} · Esc stops it · Ctrl+C leaves`
        : `Enter takes it back · Ctrl+C leaves it in Reins · ${state} · ${MODE_LABELS[view.chat.mode]}`;
    eraseFooter();
    write(styled("cyan", text.slice(0, stdout.columns - 1)));
    hasFooter = true;
  }

  let resolve: (claimed: Chat | undefined) => void = () => {};
  function finish(claimed?: Chat, why?: string): void {
    if (isOver) return;
    isOver = true;
    eraseFooter();
    printLines([why]);
    handle.close();
    unsubscribe();
    stdin.off("data", onKeys).setRawMode(false).pause();
    resolve(claimed);
  }

  function tryToClaim(): void {
    void oneAtATime(async () => {
      if (!wanted || isOver) return;
      try {
        const opened = await claim(wanted === "now");
        waitsFor = opened.waitsFor;
        if (!waitsFor) finish(opened.chat);
      } catch (error) {
        wanted = undefined;
        eraseFooter();
        printLines([styled("red", messageOf(error))]);
      }
      drawFooter();
    });
  }

  /** Other keys do nothing, as the person may have been typing when the chat moved. */
  function onKeys(bytes: Buffer): void {
    const keys = bytes.toString();
    if (LEAVE_KEYS.some((key) => keys.includes(key))) finish();
    else if (wanted ? keys === ESCAPE : /[\r\n]/.test(keys)) {
      wanted = wanted ? "now" : "idle";
      tryToClaim();
    }
  }

  const handle = client.openChat(chat, (event) => {
    if (isOver) return;
    eraseFooter();
    const isFirst = event.type === "reset" && feed.position() === undefined;
    feed.take(isFirst ? { ...event, items: lastTurn(event.items) } : event);
    // This has to follow the output that the printer defers.
    queueMicrotask(drawFooter);
    if ("chat" in event && event.chat) tryToClaim();
  });
  handle.error.subscribe(() => handle.error.get() && finish(undefined, handle.error.get()?.message));
  const unsubscribe = client.connection.subscribe(drawFooter);
  stdin.setRawMode(true).on("data", onKeys).resume();
  return new Promise((settle) => {
    resolve = settle;
  });
}

function lastTurn(items: Item[]): Item[] {
  const prompt = items.findLastIndex(({ kind }) => kind === "user");
  return items.slice(Math.max(0, prompt, items.length - PAST_ITEMS));
}
