import type { Page } from "../protocol/chat.ts";
import type { Item } from "../protocol/item.ts";
import { readJson } from "../protocol/stream.ts";
import type { Client } from "./client.ts";

/** All of a timeline, oldest first. With `under`, the items that this rewind notice stands for. */
export async function readTimeline(
  client: Client,
  chat: string,
  { whole, under }: { whole?: boolean; under?: string } = {},
): Promise<Item[]> {
  const read = (before?: number) =>
    under ? client.call("chat/abandoned", { chat, item: under, before }) : client.call("chat/page", { chat, before });
  const items: Item[] = [];
  for (const item of await pageBack(read, await read(), -1)) {
    items.push(whole ? await readWhole(client, chat, item) : item);
  }
  return items;
}

/** Adds the pages before `newest`, back to the position `until`. Oldest first. */
export function readBack(client: Client, chat: string, newest: Page, until: number): Promise<Item[]> {
  return pageBack((before) => client.call("chat/page", { chat, before }), newest, until);
}

async function pageBack(read: (before: number) => Promise<Page>, newest: Page, until: number): Promise<Item[]> {
  const pages = [newest.items];
  let page = newest;
  while (page.hasOlder && page.items[0] && page.items[0].position > until) {
    page = await read(page.items[0].position);
    pages.push(page.items);
  }
  return pages.reverse().flat();
}

/** Returns the item with what the journal left out of its page. */
async function readWhole(client: Client, chat: string, item: Item): Promise<Item> {
  if (item.kind !== "tool" || !item.clipped) return item;
  return Object.assign({}, item, { clipped: undefined }, await readItem(client, chat, item.id));
}

/** Reads an item with nothing clipped, whether or not its page is loaded. */
export async function readItem(client: Client, chat: string, id: string): Promise<Item> {
  return readJson((await client.open("item/read", { chat, item: id })).stream);
}
