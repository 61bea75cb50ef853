import { terminalToken } from "../../client/terminal-token.ts";
import { terminalOf } from "../../core/chat/owner.ts";
import { Records } from "../../keeper/records.ts";
import { isAlive } from "../../system/process-table.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Services } from "./handler.ts";

/**
 * Returns a function that finds the chat whose run or terminal UI holds the token now. The answer can change while a
 * connection is open: the run may end, the chat may be deleted, or a prewarmed agent may get its chat.
 */
export function chatFinder({ paths, chats }: Services, token: string | undefined): () => LiveChat | undefined {
  const leader = token ? new Records(paths.runs).leader(token) : undefined;
  // A record can outlast its process, whose id may since have gone to another chat's agent.
  const pid = leader && isAlive(leader) ? leader.pid : undefined;
  return () => {
    const holder = chats.list().find(({ id, agentPid, terminal }) => {
      const session = terminal && terminalOf(chats.get(id).state);
      return session ? terminalToken({ stay: session.id, wrapper: session.wrapper }) === token : agentPid === pid;
    });
    return holder && chats.find(holder.id);
  };
}
