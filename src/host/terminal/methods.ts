import { answerAsOf } from "../../core/chat/requests.ts";
import { keepsFromTerminal } from "../../core/chat/terminal.ts";
import { titleFrom } from "../../core/chat/turns.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { TerminalOpened, TerminalOpening } from "../../protocol/terminal.ts";
import type { ChatFactory } from "../chats/chat-factory.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { catchUp } from "../history/catch-up.ts";
import { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";

/** Moves chats to an agent's terminal UI and back. */
export function terminalMethods({ journal, chats, agents, terminals }: Services, factory: ChatFactory) {
  function existingChat({ stay, chat, session }: TerminalOpening): LiveChat | undefined {
    if (chat) return chats.get(chat);
    const owner = session && chats.list().find(({ agentSessionId }) => agentSessionId === session);
    return chats.find(owner ? owner.id : stay);
  }

  async function makeChat(opening: TerminalOpening, caller: Caller): Promise<LiveChat> {
    const { stay: id, agent, mode: named, timeLimits: within } = opening;
    const { sessions } = agents.get(agent);
    await factory.make(id, caller, async () => {
      const fields = { id, agent, cwd: opening.cwd, model: null, effort: null, asksTrustItself: true };
      const saved = factory.settings(agent).mode;
      if (!opening.session) return { ...fields, start: { how: "new", saved, named, within } };
      const [session] = await sessions.find(opening.session);
      if (!session) throw new Refusal("not-found", `There is no agent session "${opening.session}".`);
      const recorded = opening.recorded ?? (await sessions.recordedMode(session));
      return {
        ...fields,
        cwd: session.cwd,
        start: { how: "import", recorded, fork: false, saved, named, within },
        fill: async () => ({ title: titleFrom(session.title), agentSessionId: session.id }),
      };
    });
    return chats.get(id);
  }

  async function open(opening: TerminalOpening, caller: Caller): Promise<TerminalOpened> {
    const { stay, wrapper, mode, now, running } = opening;
    const agent = agents.get(opening.agent);
    if (agent.terminal?.store !== opening.store) {
      const places = `This shell's ${agent.name} keeps its sessions in ${opening.store}, and the host's in ${agent.terminal?.store}.`;
      throw new Refusal("unavailable", `${places} Run \`reins restart\` here, or set another REINS_HOME.`);
    }
    if (mode) await agents.requireMode(agent.id, mode);
    const existing = existingChat(opening);
    const session = existing ? existing.state.agentSessionId : opening.session;
    if (!running && !existing?.state.terminal && session && agent.sessions.isLive(session)) {
      throw new Refusal("conflict", "Another terminal has that session open. Close it there first, or fork it.");
    }
    if (!session && (agent.sessions.replayed || existing?.state.carriesOver)) {
      throw new Refusal("conflict", `${agent.name} has no session for this chat yet. Send it a message first.`);
    }
    const chat = existing ?? (await makeChat(opening, caller));
    if (chat.state.terminal?.stay === stay) return { chat: chat.public };
    if (!running) await agents.requireMode(agent.id, mode ?? chat.state.mode);

    const waitsFor = keepsFromTerminal(chat.state, now);
    if (waitsFor) {
      void chat.dispatch({ type: "takeOver", when: now ? "now" : "idle" });
      return { chat: chat.public, waitsFor };
    }
    const moved = chat.dispatch({
      type: "toTerminal",
      stay,
      wrapper,
      mode: opening.timeLimits?.length ? undefined : mode,
      now,
      by: caller.actor,
    });
    terminals.follow(chat);
    await moved;
    await chat.driver.end();
    // If the transcript is gone, the agent says so itself.
    if (!running && !agent.sessions.replayed) await catchUp(chat, agent.sessions, journal.timeline).catch(() => {});
    return { chat: chat.public };
  }

  const handlers = {
    "terminal/open": open,

    "terminal/report": async ({ chat, ...report }, caller) => {
      const holds = () => chat.state.terminal?.stay === report.stay;
      caller.subscribe("terminal", () => {
        terminals.connected.add(report.stay);
        return () => terminals.connected.delete(report.stay);
      });
      const wasTaken = !holds();
      if (!wasTaken) await terminals.follow(chat)?.take({ ...report, chat: chat.state.id });
      const answers = report.requests.flatMap(({ request: { id } }) => {
        const outcome = journal.timeline.outcome(chat.state.id, id);
        return outcome?.type === "answered" ? [[id, answerAsOf(outcome, Date.now())] as const] : [];
      });
      return { chat: holds() ? chat.public : null, wasTaken, answers: Object.fromEntries(answers) };
    },

    "chat/takeOver": async ({ chat }) => {
      const stay = chat.state.terminal?.stay;
      void chat.dispatch({ type: "takeOver", when: "now" });
      if (stay) await chat.until((state) => state.terminal?.stay !== stay);
      return chat.public;
    },
  } satisfies Partial<Handlers>;

  const shell = new Caller({ kind: "shell", name: "Shell" }, () => {});
  const recover = () => terminals.recover(async (opening) => chats.get((await open(opening, shell)).chat.id));
  return { handlers, recover };
}
