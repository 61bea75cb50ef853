import { randomUUID } from "node:crypto";
import { Refusal } from "../../protocol/refusal.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Handlers, Services } from "../rpc/handler.ts";

export async function reviewOf(chat: LiveChat, { journal, histories }: Pick<Services, "journal" | "histories">) {
  const { Review } = await import("./review.ts");
  return new Review(chat, journal, histories).settled();
}

/** The files of a chat's folder: what changed, undo, commit, browsing, and its worktree. */
export function changesHandlers(services: Services) {
  const { paths, journal, chats, folders, histories, worktrees } = services;
  const review = (chat: string) => reviewOf(chats.get(chat), services);

  return {
    "changes/turns": async ({ chat }) => {
      const { id, cwd } = chats.get(chat).state;
      await histories.of(cwd).settled();
      return journal.changes
        .turns(id)
        .flatMap(({ open: _open, incomplete: _incomplete, ...turn }) => (turn.files ? [turn] : []));
    },
    "changes/list": async ({ chat, turn }) => (await review(chat)).list(turn),
    "changes/patch": async ({ chat, turn, path, from }) => (await review(chat)).patch(turn, path, from),
    "changes/preview": async ({ chat, ...choice }) => (await review(chat)).preview(choice),
    "changes/undo": async ({ chat, expect, ...choice }, caller) =>
      (await review(chat)).reverse(choice, expect, caller.actor),

    "changes/commit": async ({ chat: named, message, paths: files }) => {
      const chat = chats.get(named);
      const { cwd, agent } = chat.state;
      const chosen = (await review(named)).namesOf(files);
      const [{ commit }, { Repository }] = await Promise.all([
        import("../../workspace/commit.ts"),
        import("../../workspace/repository.ts"),
      ]);
      const { trusted } = await folders.inspect(cwd, agent);
      const made = await commit(await Repository.find(cwd, histories.env), chosen, message, trusted);
      tell(chat, { text: `Committed ${made.commit}${made.branch && ` on ${made.branch}`}: ${message.split("\n")[0]}` });
      return made;
    },

    "file/view": async ({ chat, path }) =>
      (await import("../../workspace/browse.ts")).view(chats.get(chat).state.cwd, path, paths.home),

    "call/announce": async ({ chat, id, file }) => {
      await histories.watchers.get(chats.get(chat))?.before(id, file);
      return null;
    },

    "worktree/inspect": ({ chat }) => worktrees.inspect(chats.get(chat).state),

    "chat/archive": async ({ chat: named, archived, deleteIgnored }, caller) => {
      const chat = caller.drive(chats.get(named));
      if (deleteIgnored?.length) caller.requireAccess("answer");
      await chat.dispatch({ type: "archive", archived });
      if (!chat.state.worktree) return chat.public;
      if (archived) {
        await chat.until(({ terminal }) => !terminal);
        await histories.of(chat.state.cwd).settled();
        tell(chat, await worktrees.release(chat.state, deleteIgnored));
      } else {
        await worktrees.ready(chat.state).catch((error) => {
          if (!(error instanceof Refusal)) throw error;
          tell(chat, { text: error.message });
        });
      }
      return chat.public;
    },
  } satisfies Partial<Handlers>;
}

function tell(chat: LiveChat, notice: { text: string; detail?: string } | undefined): void {
  if (notice) chat.append([{ id: randomUUID(), kind: "notice", topic: "info", ...notice, at: Date.now() }]);
}
