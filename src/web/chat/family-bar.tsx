import type { Chat } from "../../protocol/chat.ts";
import { useChats } from "../connection/context.ts";
import { onDemand } from "../ui/on-demand.tsx";

const Family = onDemand(() => import("./family.tsx"));

/** Loads the view of a chat's parent and children, if it has any. */
export function FamilyBar({ chat }: { chat: Chat }) {
  const chats = useChats();
  return chats && (chat.parent || chats.some(({ parent }) => parent === chat.id)) && <Family chat={chat} />;
}
