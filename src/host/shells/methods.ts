import { existsSync } from "node:fs";
import { Refusal } from "../../protocol/refusal.ts";
import { portOf } from "../commands/ports.ts";
import type { Handlers, Services } from "../rpc/handler.ts";

/** A shell takes its first viewer's size. */
const FIRST_SIZE = { cols: 80, rows: 24 };

export function shellMethods({ shells, workspaces, worktrees, journal, chats }: Services) {
  return {
    "shell/list": async ({ chat }) => (await shells.load()).list((await workspaces.of(chat.state)).root),
    "shell/open": async ({ chat, reuse, room = FIRST_SIZE }) => {
      const requireInUse = () => {
        if (chats.get(chat.state.id).state.archived)
          throw new Refusal("conflict", "The chat is archived. Unarchive it to open a shell.");
      };
      requireInUse();
      await worktrees.ready(chat.state);
      const { root, project } = await workspaces.of(chat.state);
      if (!existsSync(root)) throw new Refusal("not-found", `The folder ${root} no longer exists.`);
      const env = { REINS_ROOT: project, REINS_PORT: String(await portOf(journal.workspaces, root)) };
      const all = await shells.load();
      // Nothing would end a shell whose chat was archived or deleted meanwhile.
      requireInUse();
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
