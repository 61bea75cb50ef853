import { randomUUID } from "node:crypto";
import type { Agent, SessionSummary } from "../../agents/agent.ts";
import { activityOf } from "../../core/chat/activity.ts";
import { forkTitle } from "../../core/chat/title.ts";
import { titleFrom } from "../../core/chat/turns.ts";
import type { Chat, OutsideSession } from "../../protocol/chat.ts";
import type { DatedItem } from "../../protocol/item.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { setMode } from "../chats/set-mode.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { carryOverNotice } from "./carry-over.ts";

type Found = { agent: Agent; session: SessionSummary };
type ImportParams = ParsedParams<"session/import">;

const STILL_OPEN = "The terminal is still open, and may not have recorded its latest mode. Check the mode.";

/** Lists and imports agent sessions that were started outside Reins. */
export class SessionImporter {
  readonly #services: Services;
  /** A chat is being made to continue each of these sessions. */
  readonly #continuing = new Map<string, Promise<Chat>>();

  constructor(services: Services) {
    this.#services = services;
  }

  async list(cwd: string | undefined): Promise<OutsideSession[]> {
    const { folders, journal } = this.#services;
    const folder = cwd && (await folders.resolve(cwd));
    const owners = this.#chatsBySession();
    return (await this.#gather((agent) => agent.sessions.list(folder)))
      .filter(({ session }) => !journal.isOwnSession(session.id))
      .map(({ agent, session }) => ({
        ...session,
        agent: agent.id,
        live: agent.sessions.isLive(session.id),
        forkOnly: agent.sessions.forkOnly === true && !owners.has(session.id),
        chat: owners.get(session.id),
      }))
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  async import(params: ImportParams, caller: Caller): Promise<Chat> {
    const found = await this.#require(params.session);
    const { id } = found.session;
    if (params.fork) return this.#makeChat(found, params, caller);
    if (found.agent.sessions.isLive(id)) {
      throw new Refusal("conflict", "A terminal has that session open. Close it there first, or fork it (--fork).");
    }
    while (this.#continuing.has(id)) await this.#continuing.get(id)?.catch(() => {});
    const owner = this.#chatsBySession().get(id);
    const done = owner
      ? this.#addNewTurns(this.#services.chats.get(owner), params, caller)
      : this.#makeChat(found, params, caller);
    const tracked = done.finally(() => this.#continuing.delete(id));
    this.#continuing.set(id, tracked);
    return tracked;
  }

  async #gather(ask: (agent: Agent) => Promise<SessionSummary[]>): Promise<Found[]> {
    const { all } = this.#services.agents;
    return (
      await Promise.all(all.map(async (agent) => (await ask(agent)).map((session) => ({ agent, session }))))
    ).flat();
  }

  async #require(prefix: string): Promise<Found> {
    const [found, another] = await this.#gather((agent) => agent.sessions.find(prefix));
    if (another) throw new Refusal("invalid", `More than one session starts with "${prefix}". Give more of the id.`);
    if (found) return found;
    throw new Refusal("not-found", `There is no agent session "${prefix}". \`reins sessions\` lists them.`);
  }

  #chatsBySession(): Map<string | null, string> {
    return new Map(this.#services.chats.list().map((chat) => [chat.agentSessionId, chat.id]));
  }

  #makeChat({ agent, session }: Found, { key, mode, fork = false }: ImportParams, caller: Caller): Promise<Chat> {
    const { factory, transcripts } = this.#services;
    const { sessions } = agent;
    const { cwd } = session;
    const copies = fork || sessions.forkOnly;
    return factory.make(key, caller, async () => {
      const saved = factory.saved(agent.id);
      const recorded = await sessions.recordedMode(session);
      const owner = this.#chatsBySession().get(session.id);
      return {
        agent: agent.id,
        cwd,
        flagsFrom: owner ? this.#services.chats.get(owner).state : undefined,
        settings: await factory.settingsFrom(agent.id, saved),
        start: { how: "import", recorded, fork, saved: saved.mode, named: mode },
        fill: async (add) => {
          const source = { agent: agent.id, cwd, agentSessionId: session.id, earlierSessions: [], settings: {} };
          const { sessionId, carriesOver } = copies
            ? await transcripts.copy(source, { leftOut: [], hasPast: true })
            : { sessionId: session.id, carriesOver: false };
          const progress = caller.progress(key);
          let transcriptCursor = null;
          // The copy is what gets read, since a terminal may go on writing to the source.
          const id = carriesOver ? session.id : sessionId;
          for await (const batch of id ? sessions.read({ id, cwd }, null) : []) {
            await add(batch.items);
            transcriptCursor = batch.cursor;
            progress(batch.done, batch.total);
          }
          if (carriesOver) await add([carryOverNotice()]);
          if (copies && !fork) await add([notice(copiedText(agent.name))]);
          if (recorded && !mode && sessions.isLive(session.id)) await add([notice(STILL_OPEN)]);
          const title = titleFrom(session.title);
          const named = fork ? forkTitle({ title }, this.#services.chats.list()) : { title };
          return { ...named, agentSessionId: sessionId, transcriptCursor, carriesOver };
        },
      };
    });
  }

  async #addNewTurns(chat: LiveChat, { key, mode }: ImportParams, caller: Caller): Promise<Chat> {
    const { agents, transcripts } = this.#services;
    caller.requireMayDrive(chat);
    // A chat that is at work caught up when its process started.
    if (!activityOf(chat.state)) await chat.maintain("import", () => transcripts.catchUp(chat, caller.progress(key)));
    return mode ? setMode(agents, chat, mode, caller) : chat.public;
  }
}

function copiedText(agentName: string): string {
  return `${agentName} does not tell whether a terminal still has that session open, so this chat goes on in a copy.`;
}

function notice(text: string): DatedItem {
  return { id: randomUUID(), kind: "notice", topic: "info", text, at: Date.now() };
}
