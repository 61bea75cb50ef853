import type { Mode } from "../../protocol/mode.ts";
import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";
import { withProgress } from "../progress.ts";

type Options = { at?: string; agent?: string; mode?: Mode; worktree?: boolean; dropFlags?: boolean };

export function run(chat: string, { at, agent, mode, worktree, dropFlags }: Options): Promise<void> {
  return withHost(async (client) => {
    printChat(
      await withProgress(client, "Forking", (key) =>
        client.call("chat/fork", { key, chat, at, agent, mode, worktree, dropFlags }),
      ),
    );
  });
}
