import { workspaceVariables } from "../commands/ports.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { requireInUse } from "../workspaces/end-unused.ts";

/** A shell takes its first viewer's size. */
const FIRST_SIZE = { cols: 80, rows: 24 };

export function shellMethods({ shells, workspaces, worktrees, journal, chats }: Services) {
  return {
    "shell/list": async ({ chat }) => (await shells.load()).list((await workspaces.of(chat.state)).root),
    "shell/open": async ({ chat, reuse, room = FIRST_SIZE }) => {
      requireInUse(chat);
      await worktrees.ready(chat.state);
      const workspace = await workspaces.of(chat.state);
      const { root } = workspace;
      const env = await workspaceVariables(journal.workspaces, workspace);
      const all = await shells.load();
      // The chat may have been archived or deleted meanwhile.
      requireInUse(chats.get(chat.state.id), root);
      return (reuse && all.list(root)[0]) || all.open(root, room, env);
    },
    "shell/attach": async ({ shell, stream, room, takesSize }) => {
      void (await shells.load()).get(shell).serve(stream, room, takesSize);
      return null;
    },
    "shell/close": async ({ shell }) => {
      await shells.loaded?.end(shell);
      return null;
    },
  } satisfies Partial<Handlers>;
}
