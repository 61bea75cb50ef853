import type { Chat } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import FoldersPanel from "./folders-panel.tsx";

export default function ChatFolders({ chat, onClose }: { chat: Chat; onClose(): void }) {
  const client = useClient();
  return (
    <FoldersPanel
      folders={chat.extraFolders ?? []}
      onAdd={(path) => client.call("chat/addFolder", { chat: chat.id, path })}
      onRemove={(path) => client.call("chat/removeFolder", { chat: chat.id, path })}
      onClose={onClose}
    />
  );
}
