import { type KeyboardEvent, useRef } from "react";
import type { Client } from "../../client/client.ts";
import { useClient } from "../connection/context.ts";
import type { Message } from "./use-message.ts";

/** `texts` starts with the empty field, and grows as far back as the person has gone. */
type Recall = { texts: string[]; index: number; older: AsyncGenerator<string>; steps: Promise<unknown> };

/** Up in an empty field goes back through the chat's prompts, and Down returns. Neither replaces text that was typed. */
export function useEarlierPrompts(chat: string | undefined, { text, setText }: Message) {
  const client = useClient();
  const recall = useRef<Recall>(undefined);
  if (!recall.current?.texts.includes(text)) recall.current = undefined;

  async function step(from: Recall, by: number) {
    const index = from.index + by;
    const found = index === from.texts.length ? await from.older.next() : undefined;
    if (found && !found.done) from.texts.push(found.value);
    const next = from.texts[index];
    if (recall.current !== from || next === undefined) return;
    from.index = index;
    setText(next);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const isModified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
    if (!by || !chat || isModified || event.nativeEvent.isComposing) return;
    const { selectionStart, selectionEnd } = event.currentTarget;
    // Within a prompt of several lines, the keys first move the caret.
    if ((by > 0 ? text.slice(0, selectionStart) : text.slice(selectionEnd)).includes("\n")) return;
    // A prompt that was recalled and sent has emptied the field.
    if (!text && recall.current?.index) recall.current = undefined;
    if (!text) recall.current ??= { texts: [""], index: 0, older: promptsOf(client, chat), steps: Promise.resolve() };
    const from = recall.current;
    if (!from) return;
    event.preventDefault();
    // Without the host there is nothing to recall, and the header says so already.
    from.steps = from.steps.then(() => step(from, by)).catch(() => (recall.current = undefined));
  }

  return { onKeyDown, isShowing: !!recall.current && !!text };
}

/** Yields the newest first, each text once. */
async function* promptsOf(client: Client, chat: string): AsyncGenerator<string> {
  const seen = new Set([""]);
  for (let before: number | undefined, more = true; more; ) {
    const { items, hasOlder } = await client.call("chat/page", { chat, before });
    for (const { text } of items.filter(({ kind, parent }) => kind === "user" && !parent).reverse()) {
      if (!seen.has(text)) yield text;
      seen.add(text);
    }
    before = items[0]?.position;
    more = hasOlder;
  }
}
