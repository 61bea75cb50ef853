import type { Chat } from "../../protocol/chat.ts";
import { useCustomQuery } from "../connection/use-query.ts";

/** The folder is part of the key, so that a change in another workspace does not ask git again. */
export function useBranchState(chat: Chat, isWanted: boolean) {
  return useCustomQuery("branch/state", isWanted ? { chat: chat.id, cwd: chat.cwd } : undefined, (client) =>
    client.call("branch/state", { chat: chat.id }),
  );
}
