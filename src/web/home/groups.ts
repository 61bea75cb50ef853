import type { Chat } from "../../protocol/chat.ts";
import { projectFolder } from "../../protocol/project.ts";
import { ownerOf } from "../connection/hosts.ts";

export type Groups = {
  waiting: Chat[];
  failed: Chat[];
  running: Chat[];
  folders: [string, Chat[]][];
  archived: Chat[];
};

/** Takes chats newest first and keeps that order, except that the longest wait leads, so a new request moves no other. */
export function groupChats(chats: Chat[]): Groups {
  const groups: Omit<Groups, "folders"> = { waiting: [], failed: [], running: [], archived: [] };
  const folders = new Map<string, Chat[]>();
  for (const chat of chats) {
    // Two machines may well have the same path.
    const folder = `${ownerOf(chat.id)?.name}: ${projectFolder(chat)}`;
    if (chat.archived) groups.archived.push(chat);
    else if (chat.status !== "idle") groups[chat.status].push(chat);
    else if (folders.has(folder)) folders.get(folder)?.push(chat);
    else folders.set(folder, [chat]);
  }
  return { ...groups, waiting: groups.waiting.toReversed(), folders: [...folders] };
}

/** Returns the chats as they are listed, from top to bottom. */
export function inListOrder(chats: Chat[]): Chat[] {
  const { waiting, running, failed, folders } = groupChats(chats);
  return [...waiting, ...running, ...failed, ...folders.flatMap(([, group]) => group)];
}

export function countRequests(chats: Chat[]): number {
  return chats.reduce((sum, chat) => sum + chat.requests.length, 0);
}
