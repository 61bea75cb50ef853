import { randomUUID } from "node:crypto";
import { isAtRest } from "../../core/chat/activity.ts";
import { type LaunchSpec, launchPlace, launchSpecOf } from "../../core/chat/launch-spec.ts";
import { startingMode } from "../../core/modes.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { chooseAccount } from "../accounts/choose-account.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { projectOf } from "../rules/projects.ts";
import { readAtStart } from "./prewarmed-agent.ts";

/** Decides when an agent may start ahead of its message. That only saves time, as a launch checks everything again. */
export class Prewarmer {
  readonly #services: Services;
  /** Only each caller's latest request counts. An earlier one that is still being checked starts nothing. */
  readonly #latest = new WeakMap<Caller, symbol>();

  /** A caller has one process for each purpose, so that emptying a field does not end one that a panel shows. */
  readonly #owners = new WeakMap<Caller, object>();
  readonly #purpose: string;

  constructor(services: Services, purpose = "typing") {
    this.#services = services;
    this.#purpose = purpose;
  }

  forChat(chat: LiveChat, caller: Caller): Promise<boolean> {
    const { agents, folders, transcripts, worktrees } = this.#services;
    return this.#start(caller, chat, async () => {
      const { agent, mode } = chat.state;
      const { cwd } = launchPlace(chat.state);
      if (!agents.get(agent).readAtStart || !mayStartAhead(chat) || transcripts.isLive(chat.state)) return undefined;
      const { trusted, config } = await folders.inspect(cwd, agent);
      await agents.requireMode(agent, mode);
      if (!mayStartAhead(chat)) return undefined;
      await transcripts.refresh(chat);
      // The chat has not yet said that it leaves this configuration out.
      if (!trusted && config.some((file) => !chat.state.skippedConfig.includes(file))) return undefined;
      const project = await projectOf(this.#services.journal, chat.state);
      return launchSpecOf({ ...chat.state, trusted, project, variables: await worktrees.variablesAt(cwd) });
    });
  }

  forNewChat(params: ParsedParams<"typing/newChat">, caller: Caller): Promise<boolean> {
    const { agents, folders, factory, worktrees } = this.#services;
    return this.#start(caller, undefined, async () => {
      const { id: agent, readAtStart: mayPrewarm } = agents.get(params.agent);
      if (!mayPrewarm) return undefined;
      const saved = factory.saved(agent);
      const start = { how: "new", saved: saved.mode, named: params.mode } as const;
      await factory.requireStart(agent, start, caller);
      const settings = await factory.settingsFrom(agent, saved, params);
      const { path: cwd, trusted, config } = await folders.inspect(params.cwd, agent);
      settings.account = await chooseAccount(this.#services, { agent, cwd, named: params.account }, caller);
      // The person has yet to be asked about the folder, so no agent enters it.
      if (!trusted && config.length) return undefined;
      caller.nextChatId ??= randomUUID();
      const fresh = { id: caller.nextChatId, agentSessionId: null, rules: [], usage: { costUsd: 0 } };
      const project = await projectOf(this.#services.journal, { cwd, agent });
      const variables = await worktrees.variablesAt(cwd);
      return launchSpecOf({ ...fresh, ...startingMode(start), agent, cwd, settings, trusted, project, variables });
    });
  }

  stop(caller: Caller): void {
    this.#latest.delete(caller);
    this.#services.prewarmed.release(this.#ownerOf(caller));
  }

  #ownerOf(caller: Caller): object {
    const owner = this.#owners.get(caller) ?? {};
    this.#owners.set(caller, owner);
    return owner;
  }

  async #start(caller: Caller, chat: LiveChat | undefined, plan: () => Promise<LaunchSpec | undefined>) {
    const { agents, chats, prewarmed, worktrees, setups } = this.#services;
    const ticket = Symbol();
    this.#latest.set(caller, ticket);
    const isLatest = () => this.#latest.get(caller) === ticket;
    caller.onLeave(this.#purpose, () => this.stop(caller));
    let spec: LaunchSpec | undefined;
    try {
      const planned = await plan();
      // An agent that started before set-up had ended would lack what that installs.
      const worktree = planned && worktrees.around(planned.cwd);
      if (!worktree || setups.isReady(worktree.path)) spec = planned;
    } finally {
      if (isLatest()) prewarmed.release(this.#ownerOf(caller), spec?.chatId);
    }
    if (!spec) return false;
    const { chatId } = spec;
    const agent = agents.get(spec.agent, spec.account);
    const request = { agent, chat, spec, read: await readAtStart(agent, spec), owner: this.#ownerOf(caller) };
    // A new chat may have been made meanwhile, and a sleeping one woken or deleted.
    const isWanted = () => isLatest() && chats.find(chatId) === chat && (!chat || mayStartAhead(chat));
    if (!isWanted()) return false;
    if (prewarmed.renew(request)) return true;
    // Two processes must never have one agent session open.
    await (chat ? chat.driver.end() : prewarmed.drop(chatId));
    if (!isWanted()) return false;
    prewarmed.start(request);
    return prewarmed.has(chatId);
  }
}

function mayStartAhead({ state }: LiveChat): boolean {
  return isAtRest(state) && !state.archived;
}
