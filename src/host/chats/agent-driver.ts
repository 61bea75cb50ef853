import type { Logger } from "pino";
import { type AgentRun, type RunSettings, TranscriptGone } from "../../agents/agent.ts";
import type { AgentEvent } from "../../core/agent-event.ts";
import { processDeadline } from "../../core/chat/expiry.ts";
import { ENDED_WITH_HOST } from "../../core/chat/recovery.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Effect } from "../../core/chat/transition.ts";
import { startingMode } from "../../core/modes.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Keeper, KeptProcess } from "../../keeper/client.ts";
import type { SpawnCommand } from "../../keeper/process.ts";
import type { Failure } from "../../protocol/chat.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";
import type { Attachments } from "../attachments/attachments.ts";
import { ChatRecorder } from "../changes/chat-recorder.ts";
import type { Histories } from "../changes/histories.ts";
import { catchUp, promptsSinceCatchUp } from "../history/catch-up.ts";
import { isResumable, TRANSCRIPT_BEHIND } from "../history/resumable.ts";
import type { PrewarmPool } from "../prewarm/prewarm-pool.ts";
import { fingerprintOf, readAtStart } from "../prewarm/prewarmed-agent.ts";
import { OutgoingPrompts } from "../prompts/outgoing-prompts.ts";
import type { Folders } from "../workspaces/folders.ts";
import type { Worktrees } from "../workspaces/worktrees.ts";
import type { Driver, LiveChat } from "./live-chat.ts";

/** How long an agent has to obey Stop, before its process is ended. */
export const STOP_MS = 2_500;
/** How long it has to confirm a mode, a model or a rule. */
const CONFIRM_MS = 10_000;
const READY_MS = 120_000;

const LIVE_ELSEWHERE: Failure = {
  cause: "elsewhere",
  message: "A terminal has this agent session open. Close it there and retry, or fork the chat.",
};

const NEVER_READY: Failure = {
  cause: "agent",
  message: "The agent did not finish starting within two minutes. Run `reins doctor`.",
};

export type DriverServices = {
  journal: Journal;
  agents: AgentCatalog;
  folders: Folders;
  keeper: Keeper;
  prewarmed: PrewarmPool;
  attachments: Attachments;
  histories: Histories;
  worktrees: Worktrees;
  log: Logger;
};

/** Carries out one chat's effects on its agent process, and feeds what comes of them back to the chat. */
export class AgentDriver implements Driver {
  readonly #chat: LiveChat;
  readonly #services: DriverServices;
  readonly #recorder: ChatRecorder;
  readonly #prompts: OutgoingPrompts;
  readonly #timers = new Set<NodeJS.Timeout>();
  /** The run that this driver is launching or holds. */
  #runId: string | undefined;
  /** A run that the keeper may hold, and this driver does not. */
  #detachedId: string | undefined;
  #run: AgentRun | undefined;
  #process: KeptProcess | undefined;
  /** The process has had a turn, so the end of the transcript should be its own. */
  #hasWritten = false;
  /** A launch waits for this, since two processes must never write one agent session. */
  #previousEnded: Promise<unknown> = Promise.resolve();
  /** The search for steered prompts that is under way. One that is replaced or dropped reports nothing. */
  #search: symbol | undefined;

  constructor(chat: LiveChat, services: DriverServices) {
    this.#chat = chat;
    this.#services = services;
    this.#prompts = new OutgoingPrompts(chat, services);
    this.#detachedId = chat.state.run?.id;
    const { histories, journal, agents } = services;
    const announcesCalls = () => agents.all.some(({ id, announcesCalls }) => id === chat.state.agent && announcesCalls);
    this.#recorder = new ChatRecorder(chat, histories, journal, announcesCalls);
  }

  async perform(effect: Effect): Promise<string | undefined> {
    try {
      await this.#perform(effect);
      return undefined;
    } catch (error) {
      this.#services.log.warn({ chat: this.#chat.state.id, effect: effect.type }, "An effect failed");
      return messageOf(error);
    }
  }

  async end(): Promise<void> {
    const detached = this.#detachedId ? this.#services.keeper.attach(this.#detachedId) : undefined;
    const ending = [this.#run?.end(), detached?.end(), this.#services.prewarmed.drop(this.#chat.state.id)];
    this.#previousEnded = Promise.allSettled([this.#previousEnded, ...ending]).then(() => {});
    this.#detachedId = undefined;
    this.#letGo();
    await this.#previousEnded;
  }

  async detach(): Promise<void> {
    this.#search = undefined;
    if (!this.#runId) return;
    if (!this.#run?.detach || !this.#chat.state.run?.reported) return this.end();
    this.#run.detach();
    this.#detachedId = this.#runId;
    this.#letGo();
  }

  #letGo(): void {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers.clear();
    this.#search = undefined;
    this.#run = undefined;
    this.#process = undefined;
    this.#runId = undefined;
  }

  async #perform(effect: Effect): Promise<void> {
    if (effect.type === "end") return this.end();
    if (effect.type === "launch") return this.#launch(effect.run, effect.resumeTurn);
    if (effect.type === "attach") return this.#attach(effect.run);
    if (effect.type === "findSteered") return this.#findSteered(effect.promptIds);
    if (effect.type === "endAt") return this.#process?.endAt(effect.at);
    // A launch that is under way reads the chat's latest state.
    const run = this.#run;
    if (!run) return;
    switch (effect.type) {
      case "prompt":
      case "steer": {
        const { promptId: id } = effect;
        if (effect.type === "prompt" && this.#isOvertaken()) {
          // The next launch catches up with the other process, or says that it is still there.
          return void this.#guarded(() => this.#chat.dispatch({ type: "promptReturned" }));
        }
        this.#hasWritten = true;
        if (effect.type === "prompt") this.#prompts.attachNotes(id);
        return effect.type === "steer" ? run.steer(this.#prompts.plain(id)) : run.prompt(this.#prompts.withContext(id));
      }
      case "answer": {
        const answered = run.answer(effect.requestId, effect.answer);
        return effect.change ? this.#reportChange(effect.change, answered) : answered;
      }
      case "setMode":
        return this.#reportChange(effect.change, run.setMode(effect.mode));
      case "setModel":
        return confirmed(run.setModel(effect.model));
      case "setEffort":
        return confirmed(run.setEffort(effect.effort));
      case "setOption":
        return run.setOption && confirmed(run.setOption(effect.id, effect.value));
      case "stopTask":
        return confirmed(run.stopTask(effect.task));
      case "setRules":
        return confirmed(run.setRules(effect.rules)).catch((error) => {
          if (!effect.orEnd) throw error;
          if (run !== this.#run) return;
          return void this.#guarded(() => this.#chat.dispatch({ type: "rulesRefused", reason: messageOf(error) }));
        });
      case "interrupt": {
        const { turn } = effect;
        if (turn) this.#after(STOP_MS, () => this.#chat.dispatch({ type: "stopTimedOut", turn }));
        return run.interrupt();
      }
    }
  }

  async #findSteered(promptIds: string[]): Promise<void> {
    const search = Symbol();
    this.#search = search;
    await this.#previousEnded;
    const { state } = this.#chat;
    const { sessions } = this.#services.agents.get(state.agent);
    // What a transcript that can't be read may hold, the next process will not know either.
    const known = await promptsSinceCatchUp(state, sessions).catch(() => new Set());
    const prompts = promptIds.map((id) => ({ id, taken: known.has(id) }));
    if (this.#search === search) this.#guarded(() => this.#chat.dispatch({ type: "steeredFound", prompts }));
  }

  async #reportChange(change: string, told: Promise<void>): Promise<void> {
    const run = this.#run;
    const refused = await confirmed(told).then(() => undefined, messageOf);
    if (run !== this.#run) return;
    await this.#guarded(() => this.#chat.dispatch({ type: "changeSettled", change, refused }));
    if (refused !== undefined) throw new Error(refused);
  }

  async #launch(runId: string, resumeTurn: string | undefined): Promise<void> {
    const { agents, folders, journal, keeper, prewarmed } = this.#services;
    const chat = this.#chat;
    const emit = this.#emitterOf(runId);
    let cause: Failure["cause"] = "folder";
    this.#runId = runId;
    this.#hasWritten = false;
    const hasSpare = prewarmed.claim(chat.state.id, runId);
    if (!hasSpare) keeper.warm();
    try {
      await this.#services.worktrees.ready(chat.state);
      const folder = await folders.inspect(chat.state.cwd, chat.state.agent);
      cause = "mode";
      await agents.requireMode(chat.state.agent, chat.state.mode);
      cause = "agent";
      await this.#previousEnded;
      if (this.#isLiveElsewhere()) return emit({ type: "exited", failure: LIVE_ELSEWHERE });
      const agent = agents.get(chat.state.agent);
      const { sessions } = agent;
      if (resumeTurn && !(await isResumable(chat.state, sessions, journal.timeline))) {
        return emit({ type: "exited", failure: TRANSCRIPT_BEHIND });
      }
      const terms = () => ({ ...this.#settings(), resumeTurn, trusted: folder.trusted });
      const [read] = await Promise.all([
        hasSpare ? readAtStart(agent, terms()) : undefined,
        sessions.replayed ? undefined : catchUp(chat, sessions, journal.timeline),
      ]);
      if (this.#runId !== runId) return;
      void chat.dispatch({ type: "configSkipped", files: folder.trusted ? [] : folder.config });

      const hold = (process: KeptProcess) => this.#limited(runId, process);
      const spare = read && prewarmed.take(chat.state.id, fingerprintOf(terms(), read));
      if (spare) this.#run = spare.adopt({ ...terms(), emit, hold });
      else {
        await prewarmed.drop(chat.state.id);
        if (this.#runId !== runId) return;
        const spawn = (command: SpawnCommand) => hold(keeper.spawn(runId, command));
        this.#run = agent.launch({ ...terms(), spawn }, emit);
      }
      this.#awaitReady(runId);
    } catch (error) {
      emit({
        type: "exited",
        failure: { cause: error instanceof TranscriptGone ? "transcript" : cause, message: messageOf(error) },
      });
    }
  }

  /** Synchronous, so that the effects that follow find the run, and wait their turn in it. */
  #attach(runId: string): void {
    const { agents, keeper } = this.#services;
    const { agent: agentId, run, requests } = this.#chat.state;
    const agent = agents.get(agentId);
    const emit = this.#emitterOf(runId);
    this.#runId = runId;
    this.#hasWritten = true;
    if (!agent.attach) {
      queueMicrotask(() => emit({ type: "exited", failure: ENDED_WITH_HOST }));
      return;
    }
    const sent = (run?.sent ?? []).map(({ id, steered }) => ({
      ...(steered ? this.#prompts.plain(id) : this.#prompts.withContext(id)),
      steered,
    }));
    const openRequests = requests.map(({ request }) => request.id);
    this.#run = agent.attach(
      { ...this.#settings(), process: this.#limited(runId, keeper.attach(runId)), sent, openRequests },
      emit,
    );
    this.#detachedId = undefined;
    this.#awaitReady(runId);
  }

  /** From here on, the keeper ends the process if its time runs out and no host narrows it. */
  #limited(runId: string, process: KeptProcess): KeptProcess {
    if (this.#runId === runId) this.#process = process;
    process.endAt(processDeadline(this.#chat.state));
    return process;
  }

  #settings(): RunSettings {
    const { state } = this.#chat;
    const isAttachment = (path: string) => this.#services.attachments.belongsTo(state.id, path);
    return { ...journaledSettings(state), isAttachment, calls: this.#recorder };
  }

  #emitterOf(runId: string): (event: AgentEvent) => void {
    return (event) => void this.#guarded(() => this.#runId === runId && this.#chat.receive(runId, event));
  }

  #awaitReady(runId: string): void {
    this.#after(READY_MS, () => {
      const { run } = this.#chat.state;
      if (!run?.reported || run.attaching) this.#emitterOf(runId)({ type: "exited", failure: NEVER_READY });
    });
  }

  #isOvertaken(): boolean {
    const { agent, agentSessionId: id, cwd } = this.#chat.state;
    if (this.#isLiveElsewhere()) return true;
    return this.#hasWritten && id !== null && this.#services.agents.get(agent).sessions.wentOnElsewhere({ id, cwd });
  }

  #isLiveElsewhere(): boolean {
    const { agent, agentSessionId } = this.#chat.state;
    return agentSessionId !== null && this.#services.agents.get(agent).sessions.isLive(agentSessionId);
  }

  /** Runs only if the process is still the same one. */
  #after(ms: number, action: () => unknown): void {
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      this.#guarded(action);
    }, ms);
    this.#timers.add(timer);
  }

  /** What can't be journaled is not acknowledged either, so the keeper has it until the chat can take it. */
  #guarded(action: () => unknown): unknown {
    try {
      return action();
    } catch (error) {
      this.#services.log.error({ chat: this.#chat.state.id, err: error }, "An agent's event could not be journaled");
      void this.detach();
      this.#chat.recoverLater(true);
      return undefined;
    }
  }
}

export function journaledSettings(state: ChatState): RunSettings {
  const { id: chatId, cwd, agentSessionId: sessionId, model, effort, options, rules, usage } = state;
  const mode = startingMode({ how: "resume", source: state });
  return { chatId, cwd, sessionId, model, effort, options, rules, mode, spentUsd: usage.costUsd };
}

function confirmed(told: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no reply within ${CONFIRM_MS / 1000} seconds`)), CONFIRM_MS);
    told.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
