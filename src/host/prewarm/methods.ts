import { randomUUID } from "node:crypto";
import type { Agent } from "../../agents/agent.ts";
import { keepsAwake } from "../../core/chat/runs.ts";
import { startingMode } from "../../core/modes.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { journaledSettings } from "../chats/agent-driver.ts";
import type { ChatFactory } from "../chats/chat-factory.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { catchUp } from "../history/catch-up.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { fingerprintOf, readAtStart, type Terms } from "./prewarmed-agent.ts";

type Plan = { agent: Agent; terms: Terms; chat?: LiveChat };

/** Starts an agent while its message is being typed. It only saves time: a launch checks everything again. */
export function prewarmMethods({ journal, chats, agents, folders, prewarmed }: Services, factory: ChatFactory) {
  /** Each caller's latest wish. An earlier one that is still being checked starts nothing. */
  const latest = new WeakMap<Caller, symbol>();

  function stop(caller: Caller): null {
    latest.delete(caller);
    prewarmed.release(caller);
    return null;
  }

  async function prepare(caller: Caller, planning: () => Promise<Plan | undefined>): Promise<{ started: boolean }> {
    const turn = Symbol();
    latest.set(caller, turn);
    caller.onLeave("typing", () => stop(caller));
    let plan: Plan | undefined;
    try {
      plan = await planning();
    } finally {
      if (latest.get(caller) === turn) prewarmed.release(caller, plan?.terms.chatId);
    }
    if (!plan) return { started: false };
    const { agent, chat, terms } = plan;
    const fingerprint = fingerprintOf(terms, await readAtStart(agent, terms));
    const wish = { ...plan, fingerprint, owner: caller };
    // A new chat may have been made meanwhile, and a sleeping one woken or deleted.
    const isWanted = () => latest.get(caller) === turn && chats.find(terms.chatId) === chat && (!chat || sleeps(chat));
    if (!isWanted()) return { started: false };
    if (prewarmed.renew(wish)) return { started: true };
    // Two processes must never have one agent session open.
    await (chat ? chat.driver.end() : prewarmed.drop(terms.chatId));
    if (!isWanted()) return { started: false };
    prewarmed.start(wish);
    return { started: prewarmed.has(terms.chatId) };
  }

  async function forSleeping(chat: LiveChat): Promise<Plan | undefined> {
    const { agent: agentId, cwd, mode, agentSessionId } = chat.state;
    const agent = agents.get(agentId);
    if (!agent.readAtStart || !sleeps(chat)) return undefined;
    if (agentSessionId && agent.sessions.isLive(agentSessionId)) return undefined;
    const { trusted, config } = await folders.inspect(cwd, agentId);
    await agents.requireMode(agentId, mode);
    if (!sleeps(chat)) return undefined;
    await catchUp(chat, agent.sessions, journal.timeline);
    // Configuration that the chat has not yet said it leaves out.
    if (!trusted && config.some((file) => !chat.state.skippedConfig.includes(file))) return undefined;
    return { agent, chat, terms: { ...journaledSettings(chat.state), trusted } };
  }

  async function forNew(params: ParsedParams<"typing/newChat">, caller: Caller): Promise<Plan | undefined> {
    const agent = agents.get(params.agent);
    if (!agent.readAtStart) return undefined;
    const settings = factory.settings(agent.id);
    const start = { how: "new", saved: settings.mode, named: params.mode } as const;
    await factory.requireStart(agent.id, start, caller);
    const choice = await factory.modelChoice(agent.id, settings, params);
    const { path: cwd, trusted, config } = await folders.inspect(params.cwd, agent.id);
    // The person has yet to be asked about the folder, so no agent enters it.
    if (!trusted && config.length) return undefined;
    caller.nextChatId ??= randomUUID();
    const fresh = { chatId: caller.nextChatId, sessionId: null, rules: [] };
    return { agent, terms: { ...fresh, ...choice, cwd, trusted, mode: startingMode(start) } };
  }

  return {
    "typing/chat": ({ chat }, caller) => prepare(caller, async () => forSleeping(chat)),
    "typing/newChat": (params, caller) => prepare(caller, () => forNew(params, caller)),
    "typing/stop": (_params, caller) => stop(caller),
  } satisfies Partial<Handlers>;
}

function sleeps({ state }: LiveChat): boolean {
  return !state.run && !state.held && !state.archived && !keepsAwake(state);
}
