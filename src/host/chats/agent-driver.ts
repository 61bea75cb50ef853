import { existsSync } from "node:fs";
import type { Logger } from "pino";
import type { AgentRun, RunSettings } from "../../agents/agent.ts";
import type { AgentEvent } from "../../core/agent-event.ts";
import type { Input } from "../../core/chat/decide.ts";
import { processDeadline } from "../../core/chat/expiry.ts";
import { launchSpecOf } from "../../core/chat/launch-spec.ts";
import { runOf, startedRunOf } from "../../core/chat/owner.ts";
import { ENDED_WITH_HOST } from "../../core/chat/recovery.ts";
import type { Effect, RunEffect } from "../../core/chat/transition.ts";
import type { KeptProcess } from "../../keeper/client.ts";
import type { SpawnCommand } from "../../keeper/process.ts";
import type { Failure } from "../../protocol/chat.ts";
import { messageOf } from "../../protocol/refusal.ts";
import { ChatRecorder } from "../changes/chat-recorder.ts";
import { OutgoingPrompts } from "../prompts/outgoing-prompts.ts";
import type { Services } from "../rpc/handler.ts";
import type { Driver, LiveChat } from "./live-chat.ts";
import { type PrepareServices, runPrepareStep } from "./prepare-steps.ts";

/** An agent has this long to obey Stop, before its process is ended. */
export const STOP_MS = 2_500;
/** It has this long to confirm a mode, a setting or a rule. */
const CONFIRM_MS = 10_000;
const READY_MS = 120_000;

const NEVER_READY: Failure = {
  cause: "agent",
  message: "The agent did not finish starting within two minutes. Run `reins doctor`.",
};

export type DriverServices = PrepareServices & Pick<Services, "attachments" | "histories"> & { log: Logger };

/** Carries out one chat's effects on its agent process, and feeds what comes of them back to the chat. */
export class AgentDriver implements Driver {
  readonly #chat: LiveChat;
  readonly #services: DriverServices;
  readonly #recorder: ChatRecorder;
  readonly #prompts: OutgoingPrompts;
  readonly #timers = new Set<NodeJS.Timeout>();
  /** This preparation has a step under way. One that is cancelled reports nothing. */
  #preparing: string | undefined;
  /** This driver holds the process of this run. */
  #runId: string | undefined;
  /** The keeper may hold this run, and this driver does not. */
  #detachedId: string | undefined;
  #run: AgentRun | undefined;
  #process: KeptProcess | undefined;
  /** The process has had a turn, so the end of the transcript should be its own. */
  #hasWritten = false;
  /** A launch waits for this, since two processes must never write one agent session. */
  #previousEnded: Promise<unknown> = Promise.resolve();
  /** This search for steered prompts is under way. One that is replaced or dropped reports nothing. */
  #search: symbol | undefined;

  constructor(chat: LiveChat, services: DriverServices) {
    this.#chat = chat;
    this.#services = services;
    this.#prompts = new OutgoingPrompts(chat, services);
    this.#detachedId = runOf(chat.state)?.id;
    const { histories, journal, agents } = services;
    const announcesCalls = () => agents.all.some(({ id, announcesCalls }) => id === chat.state.agent && announcesCalls);
    this.#recorder = new ChatRecorder(chat, histories, journal, announcesCalls);
  }

  get commands(): AgentRun | undefined {
    return this.#run;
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
    if (!this.#runId && !this.#preparing) return;
    if (!this.#run?.detach || !startedRunOf(this.#chat.state)) return this.end();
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
    this.#preparing = undefined;
  }

  async #perform(effect: Effect): Promise<void> {
    switch (effect.type) {
      case "prepare":
        return this.#prepare(effect);
      case "launch":
        return this.#launch(effect.run, effect.resumeTurn);
      case "attach":
        return this.#attach(effect.run);
      case "end":
        return this.end();
      case "endAt":
        return this.#process?.endAt(effect.at);
      case "findSteered":
        return this.#findSteered(effect.promptIds);
      default:
        // A process that is launched later reads the chat's latest state.
        return this.#run && this.#tell(this.#run, effect);
    }
  }

  async #tell(run: AgentRun, effect: RunEffect): Promise<void> {
    switch (effect.type) {
      case "prompt":
      case "steer": {
        const { promptId: id } = effect;
        if (effect.type === "prompt" && (this.#isOvertaken() || !existsSync(this.#chat.state.cwd))) {
          // The next launch catches up with the other process, or says that it is still there or the folder is gone.
          return void this.#report({ type: "promptReturned" });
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
      case "configure":
        return this.#awaitReply(run.configure(effect.change), (refused) => {
          return { type: "configured", change: effect.change, accepted: refused === undefined };
        });
      case "stopTask":
        return confirmed(run.stopTask(effect.task));
      case "setRules":
        return confirmed(run.setRules(effect.rules)).catch((error) => {
          if (!effect.orEnd) throw error;
          if (run !== this.#run) return;
          return void this.#report({ type: "rulesRefused", reason: messageOf(error) });
        });
      case "interrupt": {
        const { turn } = effect;
        if (turn) this.#after(STOP_MS, () => this.#chat.dispatch({ type: "stopTimedOut", turn }));
        return run.interrupt();
      }
      default:
        effect satisfies never;
    }
  }

  async #findSteered(promptIds: string[]): Promise<void> {
    const search = Symbol();
    this.#search = search;
    await this.#previousEnded;
    // What a transcript that can't be read may hold, the next process will not know either.
    const known = await this.#services.transcripts.newPromptIds(this.#chat.state).catch(() => new Set());
    const prompts = promptIds.map((id) => ({ id, taken: known.has(id) }));
    if (this.#search === search) void this.#report({ type: "steeredFound", prompts });
  }

  #reportChange(change: string, told: Promise<void>): Promise<void> {
    return this.#awaitReply(told, (refused) => ({ type: "changeSettled", change, refused }));
  }

  /** Tells the chat how the process took a command, and rejects unless that is journaled as a success. */
  async #awaitReply(told: Promise<void>, inputOf: (refused: string | undefined) => Input): Promise<void> {
    const run = this.#run;
    const refused = await confirmed(told).then(() => undefined, messageOf);
    if (run === this.#run) void this.#requireReported(inputOf(refused));
    else if (refused === undefined) throw new Error("its process ended meanwhile.");
    if (refused !== undefined) throw new Error(refused);
  }

  /** Resolves once the whole preparation is over. A turn's failure shows in the chat, and any other is thrown. */
  async #prepare({ id, step }: Effect & { type: "prepare" }): Promise<void> {
    const chat = this.#chat;
    const { owner } = chat.state;
    if (owner.kind !== "preparing") return;
    this.#preparing = id;
    const isCancelled = () => this.#preparing !== id;
    const preparation = { chat, next: owner.next, previousEnded: this.#previousEnded, isCancelled };
    const result = await runPrepareStep(step, preparation, this.#services);
    if (isCancelled()) return;
    this.#preparing = undefined;
    const later = await this.#requireReported({ type: "prepared", id, result });
    const reason = result.step === "failed" ? result.failure.message : later;
    if (reason && owner.next.kind !== "agent") throw new Error(reason);
  }

  #launch(runId: string, resumeTurn: string | undefined): void {
    const { agents, keeper, prewarmed } = this.#services;
    const settings = this.#settings();
    const emit = this.#emitterOf(runId);
    const hold = (process: KeptProcess) => this.#limited(runId, process);
    const spawn = (command: SpawnCommand) => hold(keeper.spawn(runId, command));
    this.#runId = runId;
    this.#hasWritten = false;
    this.#awaitReady(runId);
    try {
      this.#run =
        prewarmed.take(settings.chatId, runId)?.adopt({ ...settings, emit, hold }) ??
        agents.get(settings.agent, settings.account).launch({ ...settings, resumeTurn, spawn }, emit);
    } catch (error) {
      emit({ type: "exited", failure: { cause: "agent", message: messageOf(error) } });
    }
  }

  /** This is synchronous, so that the effects that follow find the run, and wait their turn in it. */
  #attach(runId: string): void {
    const { agents, keeper } = this.#services;
    const { state } = this.#chat;
    const { requests } = state;
    const agent = agents.knowsAccount(state) ? agents.of(state) : undefined;
    const emit = this.#emitterOf(runId);
    this.#runId = runId;
    this.#hasWritten = true;
    if (!agent?.attach) {
      queueMicrotask(() => emit({ type: "exited", failure: ENDED_WITH_HOST }));
      return;
    }
    const sent = (runOf(this.#chat.state)?.sent ?? []).map(({ id, steered }) => ({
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
    const attachments = () => this.#services.attachments.foldersOf(state.id);
    return { ...launchSpecOf(state), isAttachment, attachments, calls: this.#recorder };
  }

  #emitterOf(runId: string): (event: AgentEvent) => void {
    return (event) => void this.#guarded(() => this.#runId === runId && this.#chat.receive(runId, event));
  }

  #awaitReady(runId: string): void {
    this.#after(READY_MS, () => {
      const { owner } = this.#chat.state;
      if (owner.kind === "agent" && owner.phase !== "ready")
        this.#emitterOf(runId)({ type: "exited", failure: NEVER_READY });
    });
  }

  #isOvertaken(): boolean {
    const { transcripts } = this.#services;
    return transcripts.isLive(this.#chat.state) || (this.#hasWritten && transcripts.wentOnElsewhere(this.#chat.state));
  }

  #report(input: Input): Promise<string | undefined> | undefined {
    return this.#guarded(() => this.#chat.dispatch(input));
  }

  /** Throws if the input could not be journaled, for an effect whose caller waits for the outcome. */
  #requireReported(input: Input): Promise<string | undefined> {
    const reported = this.#report(input);
    if (!reported) throw new Error("The change could not be saved. The host's disk may be full.");
    return reported;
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
  #guarded<Result>(action: () => Result): Result | undefined {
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

export function confirmed<Reply>(told: Promise<Reply>): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no reply within ${CONFIRM_MS / 1000} seconds`)), CONFIRM_MS);
    told.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
