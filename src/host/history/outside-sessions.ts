import { randomUUID } from "node:crypto";
import type { Agent, SessionSummary } from "../../agents/agent.ts";
import { titleFrom } from "../../core/chat/turns.ts";
import type { Chat, OutsideSession } from "../../protocol/chat.ts";
import type { DatedItem } from "../../protocol/item.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { ChatFactory } from "../chats/chat-factory.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { setMode } from "../chats/set-mode.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { carryOverNotice } from "./carry-over.ts";
import { catchUp } from "./catch-up.ts";

type Found = { agent: Agent; session: SessionSummary };
type ImportParams = ParsedParams<"session/import">;

const STILL_OPEN = "The terminal is still open, and may not have recorded its latest mode. Check the mode.";

/** Lists and imports agent sessions that were started outside Reins. */
export function outsideSessions({ journal, chats, agents, folders }: Services, factory: ChatFactory) {
  /** A chat is being made to continue each of these sessions. */
  const continuing = new Map<string, Promise<Chat>>();

  async function gather(ask: (agent: Agent) => Promise<SessionSummary[]>): Promise<Found[]> {
    const found = agents.all.map(async (agent) => (await ask(agent)).map((session) => ({ agent, session })));
    return (await Promise.all(found)).flat();
  }

  async function requireSession(prefix: string): Promise<Found> {
    const [found, another] = await gather((agent) => agent.sessions.find(prefix));
    if (another) throw new Refusal("invalid", `More than one session starts with "${prefix}". Give more of the id.`);
    if (found) return found;
    throw new Refusal("not-found", `There is no agent session "${prefix}". \`reins sessions\` lists them.`);
  }

  function chatsBySession(): Map<string | null, string> {
    return new Map(chats.list().map((chat) => [chat.agentSessionId, chat.id]));
  }

  function importSession({ agent, session }: Found, { key, mode, fork = false }: ImportParams, caller: Caller) {
    const { sessions } = agent;
    const { cwd } = session;
    const copies = fork || sessions.forkOnly;
    return factory.make(key, caller, async () => {
      const settings = factory.settings(agent.id);
      const recorded = await sessions.recordedMode(session);
      return {
        agent: agent.id,
        cwd,
        ...(await factory.modelChoice(agent.id, settings)),
        start: { how: "import", recorded, fork, saved: settings.mode, named: mode },
        fill: async (add) => {
          // The copy is what gets read, since a terminal may go on writing to the source.
          const id = copies ? await sessions.branch({ cwd, sessions: [session.id], before: [] }) : session.id;
          if (copies) journal.claimSession(id);
          const progress = caller.progress(key);
          let transcriptCursor = null;
          const read = id ?? (sessions.replayed ? session.id : null);
          for await (const batch of read ? sessions.read({ id: read, cwd }, null) : []) {
            await add(batch.items);
            transcriptCursor = batch.cursor;
            progress(batch.done, batch.total);
          }
          if (read && !id) await add([{ ...carryOverNotice(agent.name), at: Date.now() }]);
          if (copies && !fork) await add([notice(copiedText(agent.name))]);
          if (recorded && !mode && sessions.isLive(session.id)) await add([notice(STILL_OPEN)]);
          return { title: titleFrom(session.title), agentSessionId: id, transcriptCursor };
        },
      };
    });
  }

  async function importAgain(chat: LiveChat, agent: Agent, { key, mode }: ImportParams, caller: Caller) {
    caller.requireMayDrive(chat);
    // A chat that is at work caught up when its process started.
    if (!chat.state.turn && !chat.state.tasks.length && !chat.state.queue.length) {
      await chat.whileHeld(() => catchUp(chat, agent.sessions, journal.timeline, caller.progress(key)));
    }
    await chat.dispatch({ type: "archive", archived: false });
    return mode ? setMode(agents, chat, mode, caller) : chat.public;
  }

  async function list(cwd: string | undefined): Promise<OutsideSession[]> {
    const folder = cwd && (await folders.resolve(cwd));
    const owners = chatsBySession();
    return (await gather((agent) => agent.sessions.list(folder)))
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

  async function importNamed(params: ImportParams, caller: Caller): Promise<Chat> {
    const found = await requireSession(params.session);
    const { id } = found.session;
    if (params.fork) return importSession(found, params, caller);
    if (found.agent.sessions.isLive(id)) {
      throw new Refusal("conflict", "A terminal has that session open. Close it there first, or fork it (--fork).");
    }
    while (continuing.has(id)) await continuing.get(id)?.catch(() => {});
    const owner = chatsBySession().get(id);
    const done = owner
      ? importAgain(chats.get(owner), found.agent, params, caller)
      : importSession(found, params, caller);
    const tracked = done.finally(() => continuing.delete(id));
    continuing.set(id, tracked);
    return tracked;
  }

  return { list, importNamed };
}

function copiedText(agentName: string): string {
  return `${agentName} does not tell whether a terminal still has that session open, so this chat goes on in a copy.`;
}

function notice(text: string): DatedItem {
  return { id: randomUUID(), kind: "notice", topic: "info", text, at: Date.now() };
}
