import { randomUUID } from "node:crypto";
import type { LiveChat } from "./live-chat.ts";

export function appendNotice(chat: LiveChat, notice: { text: string; detail?: string } | undefined): void {
  if (!notice) return;
  const { text, detail } = notice;
  chat.append([{ id: randomUUID(), kind: "notice", topic: "info", text, detail, at: Date.now() }]);
}
