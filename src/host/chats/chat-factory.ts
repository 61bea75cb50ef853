import { randomUUID } from "node:crypto";
import { ancestorsBelow, startBelow } from "../../core/chat/ancestors.ts";
import { requireBudgetLeft } from "../../core/chat/budget.ts";
import type { NewChat } from "../../core/chat/create.ts";
import type { ChatState } from "../../core/chat/state.ts";
import { gistOf } from "../../core/gist.ts";
import { type Start, startingMode } from "../../core/modes.ts";
import { requireMayStart } from "../../core/roles.ts";
import type { Chat } from "../../protocol/chat.ts";
import { type ChatSettings, DEFAULT_SETTINGS } from "../../protocol/chat-settings.ts";
import type { DatedItem } from "../../protocol/item.ts";
import type { CommandTexts } from "../../protocol/project-commands.ts";
import type { Barrier } from "../attempts/barrier.ts";
import { storeInBatches } from "../history/catch-up.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { projectPath } from "../rules/projects.ts";
import { type AgentSettings, readConfig } from "../settings/config.ts";
import type { NewWorktree } from "../workspaces/worktrees.ts";
import { requireRoomBelow } from "./children.ts";
import { inheritedFlags, requireNoWiderFlags } from "./inherited-flags.ts";

export type Recipe = Pick<
  NewChat,
  "agent" | "cwd" | "settings" | "start" | "prompt" | "title" | "check" | "budget" | "race" | "attempt" | "reviews"
> & {
  /** It is made only if the chats that share this can all be made. */
  barrier?: Barrier;
  id?: string;
  /** It takes over the flags that this chat has kept from a terminal UI. */
  flagsFrom?: ChatState;
  /** It gets a worktree of its own. */
  worktree?: NewWorktree;
  /** A person trusts the folder, and accepts these commands. Neither is recorded if the worktree is refused. */
  trust?: boolean;
  accept?: CommandTexts;
  /** It begins in a terminal UI, which has its own question about the folder. */
  asksTrustItself?: boolean;
  /** Gives the chat its past, once everything else has been checked. */
  fill?(add: (items: Iterable<DatedItem>) => Promise<void>, cwd: string): Promise<NewChat["history"]>;
};

type Needs = Pick<
  Services,
  | "paths"
  | "journal"
  | "chats"
  | "agents"
  | "folders"
  | "worktrees"
  | "workspaces"
  | "commands"
  | "setups"
  | "transcripts"
  | "invalidations"
>;

/** This is the one way that a chat comes to be: new, forked or imported. It appears whole or not at all. */
export class ChatFactory {
  readonly #services: Needs;
  readonly #underWay = new Map<string, Promise<Chat>>();

  constructor(services: Needs) {
    this.#services = services;
  }

  /** Returns the defaults that a person has saved for the agent. */
  saved(agent: string): AgentSettings {
    return readConfig(this.#services.paths.config).agents[agent] ?? {};
  }

  /** Returns a new chat's settings, checked against the agent. An inherited effort that the model lacks is dropped. */
  async settingsFrom(
    agent: string,
    inherited: AgentSettings | ChatSettings,
    named: Omit<AgentSettings, "mode"> = {},
  ): Promise<ChatSettings> {
    const { agents } = this.#services;
    const name = named.model ?? inherited.model;
    // Another chat may be on a model that its agent does not list, after a fallback or `/model`.
    const isFromChat = !named.model && "terminalArgs" in inherited;
    const model = name && !isFromChat ? (await agents.requireModel(agent, name)).id : (name ?? null);
    if (named.effort)
      return { ...DEFAULT_SETTINGS, model, effort: await agents.requireEffort(agent, model, named.effort) };
    const { effort } = inherited;
    return {
      ...DEFAULT_SETTINGS,
      model,
      effort: effort && (await agents.findModel(agent, model))?.efforts.includes(effort) ? effort : null,
    };
  }

  async requireStart(agent: string, start: Start, caller: Caller): Promise<void> {
    const { mode } = startingMode(start);
    caller.requireMayUse(mode);
    requireMayStart(caller.actor, start);
    this.#services.agents.requireInstalled(agent);
    await this.#services.agents.requireMode(agent, mode);
  }

  hasMade(clientKey: string): boolean {
    return this.#services.journal.receipt(`create ${clientKey}`) !== undefined;
  }

  /** Two copies of one command make one chat. */
  async make(clientKey: string | undefined, caller: Caller, recipe: () => Promise<Recipe>): Promise<Chat> {
    if (clientKey === undefined) return this.#build(await recipe(), caller, undefined);
    const key = `create ${clientKey}`;
    const made = this.#services.journal.receipt(key);
    if (made) return this.#services.chats.get(made).public;
    const making = this.#underWay.get(key) ?? recipe().then((ready) => this.#build(ready, caller, key));
    this.#underWay.set(key, making);
    return making.finally(() => this.#underWay.delete(key));
  }

  async #build(
    { fill, flagsFrom, asksTrustItself, worktree, trust, accept, barrier, ...fields }: Recipe,
    caller: Caller,
    key: string | undefined,
  ): Promise<Chat> {
    const { journal, chats, agents, folders, worktrees, workspaces, commands, setups } = this.#services;
    const parent = caller.ownChat;
    if (parent) {
      requireRoomBelow(journal, parent);
      requireBudgetLeft(parent, agents.get(fields.agent), Date.now());
      fields.start = startBelow(parent, fields.agent, fields.start);
    }
    fields.start = { ...fields.start, within: caller.timeLimits ?? fields.start.within };
    const terminalArgs = inheritedFlags(agents, fields.agent, [flagsFrom, caller.ownChat]);
    fields.settings = { ...fields.settings, terminalArgs };
    requireNoWiderFlags(agents, caller.ownChat, fields);
    await this.requireStart(fields.agent, fields.start, caller);
    const source = await folders.inspect(fields.cwd, fields.agent);
    // A broken reins.json is refused before anything is made.
    if (worktree) commands.list((await workspaces.of({ cwd: source.path })).project);
    await barrier?.wait();
    const added = worktree && (await worktrees.add(source.path, { ...worktree, trusted: trust || source.trusted }));
    const id = fields.id ?? randomUUID();
    try {
      await barrier?.wait();
      if (accept) {
        commands.accept((await workspaces.of({ cwd: source.path })).project, caller.actor, accept);
        this.#services.invalidations.publish("commands/get", "check/state");
      }
      if (trust) await folders.trust(source.path);
      const inspected = added || trust ? await folders.inspect(added?.cwd ?? source.path, fields.agent) : source;
      const { path: cwd, trusted, config } = inspected;
      const history = await fill?.(
        (items) => storeInBatches(items, (group) => journal.append(id, undefined, group)),
        cwd,
      );
      const chat = {
        ...fields,
        id,
        cwd,
        worktree: added?.worktree ?? worktrees.around(cwd),
        // The project's rules come with the first preparation, which puts them in the ledger.
        project: { path: await projectPath(cwd), rules: [] },
        title: fields.title ?? added?.title,
        warning: added?.warning,
        entered: await this.#services.transcripts.enteredFolder({
          agent: fields.agent,
          settings: fields.settings,
          cwd,
          agentSessionId: history?.agentSessionId ?? null,
        }),
        history: history && { ...history, summary: gistOf(journal.timeline.lastReply(id)) },
        by: caller.actor,
        ancestors: parent && ancestorsBelow(parent),
        skippedConfig: trusted || asksTrustItself ? [] : config,
      };
      // Other children may have been made meanwhile.
      if (parent) requireRoomBelow(journal, parent);
      const made = chats.create(chat, key ? { key, result: id } : undefined);
      added?.claim();
      if (history?.forkedFrom) journal.ownCommands.copyNotes(history.forkedFrom.chat, id);
      if (added && fill) journal.changes.addNote(id, movedNote(source.path, cwd));
      if (added) void setups.ensure(made);
      return made.public;
    } catch (error) {
      if (fill) chats.sweep(id);
      if (!chats.find(id)) await added?.discard();
      throw error;
    }
  }
}

function movedNote(from: string, to: string): string {
  return `This conversation has moved to a git worktree of its own, ${to}, a copy of ${from} without its ignored files. Work there from now on, and leave ${from} alone.`;
}
