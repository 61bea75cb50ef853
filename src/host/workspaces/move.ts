import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { requireMayMaintain } from "../../core/chat/maintenance.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Moved } from "../../protocol/chat.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { contains } from "../../workspace/containment.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { HandlerParams, Services } from "../rpc/handler.ts";

type Place = Pick<ChatState, "cwd" | "worktree">;

/** Points a chat at its folder's new place. If the old place is gone, the other chats in and below it come along. */
export async function moveChat(services: Services, { chat, path, alone }: HandlerParams<"chat/move">): Promise<Moved> {
  const { chats, folders } = services;
  const from = projectOf(chat.state);
  const to = await folders.resolve(path);
  await moveOne(services, chat, to);
  const moved: Moved = { chat: chat.public, others: [] };
  if (alone || existsSync(from)) return moved;
  const { presenceOf } = await import("../../workspace/worktree.ts");
  for (const other of chats.list().filter((each) => each.id !== chat.state.id && contains(from, projectOf(each)))) {
    // Only a person's own choice puts a chat that has lost its worktree into the main checkout.
    if (other.worktree && presenceOf(other.worktree) === "missing") continue;
    const refused = await folders
      .resolve(join(to, relative(from, projectOf(other))))
      .then((target) => moveOne(services, chats.get(other.id), target))
      .then(() => undefined, messageOf);
    moved.others.push({ id: other.id, title: other.title, refused });
  }
  return moved;
}

/** Returns the folder that a person knows the chat by, and may rename. A worktree lies in the data folder. */
function projectOf({ cwd, worktree }: Place): string {
  return worktree?.source ?? cwd;
}

async function moveOne(services: Services, chat: LiveChat, to: string): Promise<void> {
  const { folders, histories, journal, transcripts } = services;
  const { id, agent, cwd: from } = chat.state;
  const place = await placeAt(services, chat.state, to);
  const { cwd, worktree } = place;
  if (cwd === from && worktree?.source === chat.state.worktree?.source) return;
  requireMayMaintain(chat.state, "move");
  if (transcripts.isLive(chat.state)) {
    throw new Refusal("conflict", "A terminal has this chat's agent session open. Close it there first.");
  }

  await chat.maintain("move", async () => {
    if (chat.state.cwd !== from) throw new Refusal("conflict", "The chat was moved meanwhile.");
    if (cwd === from && worktree) {
      await (await import("../../workspace/worktree-repair.ts")).repairWorktree(worktree, histories.env);
    }
    // An archived worktree has no folder, and its trust is judged when it comes back.
    const { trusted, config } = existsSync(cwd) ? await folders.inspect(cwd, agent) : { trusted: false, config: [] };
    const change = { type: "folderChanged", ...place, trusted, skippedConfig: trusted ? [] : config } as const;
    const note = `The project has moved from ${quoted(projectOf(chat.state))} to ${quoted(to)}.`;
    if (cwd === from) {
      void chat.dispatch(change);
      journal.changes.addNote(id, `${note} You still work in its worktree, ${quoted(cwd)}.`);
      return;
    }
    const copy = await transcripts.move(chat, cwd);
    await histories.moveChat({ id, cwd: from }, cwd, () => {
      void chat.dispatch({ ...change, copy });
      journal.changes.addNote(id, `${note} Work there from now on. Earlier paths name the old place.`);
    });
  });
}

/** A chat keeps its worktree, so `to` is then the new place of the repository. Only a lost worktree is left behind. */
async function placeAt({ worktrees, histories }: Services, state: ChatState, to: string): Promise<Place> {
  const { presenceOf } = await import("../../workspace/worktree.ts");
  if (!state.worktree || presenceOf(state.worktree) === "missing") return { cwd: to, worktree: worktrees.around(to) };
  const worktree = { ...state.worktree, source: to };
  await (await import("../../workspace/worktree-repair.ts")).requireOwnRepository(worktree, histories.env);
  return { cwd: state.cwd, worktree };
}

/** A name can't close the tag that an agent gets a note in. */
function quoted(path: string): string {
  return JSON.stringify(path).replaceAll("<", "\\u003c");
}
