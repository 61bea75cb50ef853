import type { Chat } from "../protocol/chat.ts";

const HEAD = { latest: 40, most: 300 };

/** Returns what Home needs for its first screen: the latest chats, the latest of each folder, and all that are not at rest. */
export function headOf(chats: Chat[]): Chat[] {
  if (chats.length <= HEAD.most) return chats;
  const folders = new Set<string>();
  return chats.filter((chat, index) => {
    if (chat.archived) return false;
    const isFirst = !folders.has(chat.cwd) && folders.add(chat.cwd).size <= HEAD.most;
    const hasNews = chat.status !== "idle" || chat.pinned || chat.later?.length || (chat.unread && index < HEAD.most);
    return index < HEAD.latest || isFirst || hasNews;
  });
}
