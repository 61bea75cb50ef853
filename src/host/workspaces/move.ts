import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { launchPlace } from "../../core/chat/launch-spec.ts";
import { requireMayMaintain } from "../../core/chat/maintenance.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Moved } from "../../protocol/chat.ts";
import { projectFolder } from "../../protocol/project.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { contains } from "../../workspace/containment.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { HandlerParams, Services } from "../rpc/handler.ts";
import { projectOf, projectPath, withRulesMoved } from "../rules/projects.ts";

type Place = Pick<ChatState, "cwd" | "worktree">;

/** Points a chat at its folder's new place. If the old place is gone, the other chats in and below it come along. */
export async function moveChat(services: Services, { chat, path, alone }: HandlerParams<"chat/move">): Promise<Moved> {
  const to = await services.folders.resolve(path);
  const project = { from: projectFolder(chat.state), to: await projectPath(to) };
  return withRulesMoved(services, project, () => moveWithOthers(services, chat, to, alone));
}

async function moveWithOthers(services: Services, chat: LiveChat, to: string, alone = false): Promise<Moved> {
  const { chats, folders } = services;
  const from = knownFolder(chat.state);
  const oldProject = projectFolder(chat.state);
  await moveOne(services, chat, to);
  if (!existsSync(oldProject)) moveRecords(services.journal, oldProject, await projectPath(to));
  const moved: Moved = { chat: chat.public, others: [] };
  if (alone || existsSync(from)) return moved;
  const { presenceOf } = await import("../../workspace/worktree.ts");
  for (const other of chats.list().filter((each) => each.id !== chat.state.id && contains(from, knownFolder(each)))) {
    // Only a person's own choice puts a chat that has lost its worktree into the main checkout.
    if (other.worktree && presenceOf(other.worktree) === "missing") continue;
    const refused = await folders
      .resolve(join(to, relative(from, knownFolder(other))))
      .then((target) => moveOne(services, chats.get(other.id), target))
      .then(() => undefined, messageOf);
    moved.others.push({ id: other.id, title: other.title, refused });
  }
  return moved;
}

/** Gives a renamed project its records. Like trust, a person's acceptance of commands holds only for the old place. */
function moveRecords({ projects, workspaces }: Journal, from: string, to: string): void {
  const { accepted: _accepted, ...record } = projects.get(from);
  projects.update(to, { ...record, ...projects.get(to) });
  projects.delete(from);
  for (const [root, fields] of workspaces.all()) {
    if (!contains(from, root)) continue;
    const target = join(to, relative(from, root));
    workspaces.update(target, { ...fields, ...workspaces.get(target) });
    workspaces.delete(root);
  }
}

/** Returns the folder that a person knows the chat by, and may rename. A worktree lies in the data folder. */
function knownFolder(chat: Place): string {
  const { cwd, worktree } = launchPlace(chat);
  return worktree?.source ?? cwd;
}

async function moveOne(services: Services, chat: LiveChat, to: string): Promise<void> {
  const { folders, histories, journal, transcripts } = services;
  const { id, agent } = chat.state;
  const before = launchPlace(chat.state);
  const from = before.cwd;
  const place = await placeAt(services, before, to);
  const { cwd, worktree } = place;
  if (cwd === from && worktree?.source === before.worktree?.source) return;
  requireMayMaintain(chat.state, "move");
  if (transcripts.isLive(chat.state)) {
    throw new Refusal("conflict", "A terminal has this chat's agent session open. Close it there first.");
  }

  await chat.maintain("move", async () => {
    if (launchPlace(chat.state).cwd !== from) throw new Refusal("conflict", "The chat was moved meanwhile.");
    if (cwd === from && worktree) {
      await (await import("../../workspace/worktree-repair.ts")).repairWorktree(worktree, histories.env);
    }
    // An archived worktree has no folder, and its trust is judged when it comes back.
    const { trusted, config } = existsSync(cwd) ? await folders.inspect(cwd, agent) : { trusted: false, config: [] };
    const project = await projectOf(journal, { cwd: to, agent });
    const change = { type: "folderChanged", ...place, project, trusted, skippedConfig: trusted ? [] : config } as const;
    const note = `The project has moved from ${quoted(knownFolder(chat.state))} to ${quoted(to)}.`;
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
async function placeAt({ worktrees, histories }: Services, state: Place, to: string): Promise<Place> {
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
