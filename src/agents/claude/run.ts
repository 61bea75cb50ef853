import type { SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../core/agent-event.ts";
import type { SettingsChange } from "../../core/chat/launch-spec.ts";
import type { Failure } from "../../protocol/chat.ts";
import type { CommandOutput, ToolBody } from "../../protocol/item.ts";
import type { Mode } from "../../protocol/mode.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { Answer } from "../../protocol/request.ts";
import type { AgentRun, Environment, Launch, Prompt, Reattachment, RunSettings } from "../agent.ts";
import { reattachFailure } from "../failures.ts";
import { fieldsOf } from "../fields.ts";
import type { AgentInspector } from "../inspector.ts";
import { Steps } from "../steps.ts";
import { withAnnouncing } from "./announcing.ts";
import { readCheckpoint, type Setup, writeCheckpoint } from "./checkpoint.ts";
import { taskOutput, withOutput } from "./command-output.ts";
import { connect, type SdkQuery } from "./connection.ts";
import { FAST_MODE, isFast } from "./fast-mode.ts";
import { withGate } from "./gate.ts";
import { Grants } from "./grants.ts";
import { inspectorOf } from "./inspector.ts";
import { type Detour, ModeControl } from "./mode-control.ts";
import { OpenRequests } from "./open-requests.ts";
import { effortLevel, hooksFor, launchOptions } from "./options.ts";
import { isPlanFile } from "./plan-file.ts";
import { Reader } from "./reader.ts";
import { overruledNotice } from "./rival-hooks.ts";
import { chooseSetup, launchRefusal, type ResolvedSettings, resolveSettings } from "./setup.ts";
import { SpendingReporter } from "./spending.ts";
import { StatusReporter } from "./status-reporter.ts";
import type { ReplayState } from "./stdio-bridge.ts";
import { storedTodos } from "./transcripts.ts";
import { exitFailure, NOTHING_TO_RESUME } from "./translate/failures.ts";
import { modeFrom } from "./translate/modes.ts";
import { wakeUpHook } from "./wake-ups.ts";

type Ready = SdkQuery & { modes: ModeControl; status: StatusReporter; spending?: SpendingReporter; setup: Setup };

/**
 * Drives one Claude Code process, from its launch or from reattaching to it, until it ends or is left to the keeper.
 */
export class ClaudeRun implements AgentRun {
  readonly #env: Environment;
  readonly #start: Launch | Reattachment;
  readonly #listener: (event: AgentEvent) => void;
  readonly #requests: OpenRequests;
  readonly #reader: Reader;
  readonly #steps: Steps<Ready>;
  readonly #over = new AbortController();
  #connecting: Promise<SdkQuery> | undefined;
  #ready: Ready | undefined;
  #model: string | null;
  #grants = new Grants();
  /** The process has answered `initialize`, so what it says from here on is news. */
  #isLive = false;
  #wasReady = false;
  #hasCrashed = false;
  #isGated = false;
  #openGate = () => {};
  readonly #gate = new Promise<void>((open) => {
    this.#openGate = open;
  });

  constructor(env: Environment, start: Launch | Reattachment, listener: (event: AgentEvent) => void) {
    const { cwd, sessionId } = start;
    const emit = this.#emit;
    this.#env = env;
    this.#start = start;
    this.#listener = listener;
    this.#model = start.model;
    const isGone = () => this.#hasCrashed || (this.#ready?.bridge.hasEnded ?? false);
    const interrupt = () => void this.#ready?.query.interrupt().catch(() => {});
    this.#reader = new Reader({ env, cwd, sessionId, emit, interrupt });
    this.#requests = new OpenRequests({
      cwd,
      emit,
      subagentName: (id) => this.#reader.translator.subagentName(id),
      isPlanFileEdit: (tool, path) => this.#ready?.modes.isPlanFileEdit(tool, path) ?? false,
      isPlanFile: (path) => isPlanFile(env, cwd, this.#ready?.setup.trusted ?? false, path),
      resumable: (signal) => this.#reader.resumable(signal),
      waived: (id, why) => this.#reader.translator.calls.markWaived(id, why),
      stopTurn: () => this.#reader.turns.stop(),
      isGone,
      isAttachment: (path) => start.isAttachment?.(path) ?? false,
    });
    const starting = "process" in start ? this.#attach(start) : this.#launch(start);
    this.#steps = new Steps(
      starting.catch((error: unknown) => this.#crashed(error)),
      this.#over.signal,
      isGone,
    );
  }

  prompt(prompt: Prompt): void {
    this.#tell(async (ready) => {
      if (ready.spending) await ready.spending.beforePrompt();
      this.#reader.turns.prompted(prompt.id);
      await deliver(ready, prompt);
    });
  }

  steer(prompt: Prompt): void {
    this.#tell(async (ready) => {
      this.#reader.turns.steered(prompt.id);
      await deliver(ready, prompt);
    });
  }

  answer(requestId: string, answer: Answer): Promise<void> {
    return this.#steps.add(async ({ modes }) => {
      const mode = answer.type === "allow" ? answer.mode : undefined;
      if (mode) return this.#requests.approvePlan(requestId, answer, mode, modes);
      if (answer.type === "deny") {
        this.#reader.translator.calls.markDenied(requestId);
        this.#acknowledge();
      }
      this.#requests.answer(requestId, answer);
    });
  }

  setMode(mode: Mode): Promise<void> {
    return this.#steps.add(({ modes }) => modes.setMode(mode));
  }

  configure({ model, effort, option, folder }: SettingsChange): Promise<void> {
    return this.#steps.add(async (ready) => {
      if (model) await this.#applyModel(ready, model);
      if (effort !== undefined) await applyEffort(ready, effort);
      if (option?.id === FAST_MODE) await ready.status.setFast(option.value === "on");
      if (folder) await ready.modes.changeFolder(folder);
      if (model) await ready.status.measureContext();
    });
  }

  /** A slow MCP server must not hold up the steps that follow, so only the wait for the process is a step. */
  inspect(): Promise<AgentInspector> {
    return new Promise((resolve, reject) =>
      this.#steps.add(({ query, status }) => resolve(inspectorOf(query, status.commands))).catch(reject),
    );
  }

  stopTask(id: string): Promise<void> {
    return this.#steps.add(({ query }) => query.stopTask(id));
  }

  setRules(rules: string[]): Promise<void> {
    return this.#steps.add(({ modes }) => modes.setRules(rules));
  }

  interrupt(): void {
    this.#tell(({ query }) => {
      const { turns, translator } = this.#reader;
      const isSpared = (agentId: string) => turns.isRunning && translator.tasks.isFromEarlierTurn(agentId);
      for (const id of translator.tasks.backgroundSubagents) {
        if (isSpared(id)) continue;
        translator.tasks.markCancelled(id);
        // It may have ended by itself meanwhile.
        query.stopTask(id).catch(() => {});
      }
      turns.stop();
      this.#requests.withdrawAll(isSpared);
    });
  }

  async readOutput(itemId: string): Promise<CommandOutput | undefined> {
    const task = this.#reader.translator.tasks.startedBy(itemId);
    return task && this.#ready ? taskOutput(this.#ready.query, task) : undefined;
  }

  async moveToBackground(itemId: string): Promise<boolean> {
    return (await this.#ready?.query.backgroundTasks(itemId)) ?? false;
  }

  async end(): Promise<void> {
    this.#stopListening();
    if ("process" in this.#start) await this.#start.process.end();
    await (await this.#connection())?.close();
  }

  detach(): void {
    this.#stopListening();
    if ("process" in this.#start) this.#start.process.detach();
    void this.#connection().then((connection) => connection?.detach());
  }

  async #launch(launch: Launch): Promise<Ready | undefined> {
    const env = this.#env;
    const settings = await resolveSettings(env, launch, await chooseSetup(env, launch));
    const refusal = await launchRefusal(launch, settings);
    if (refusal) return this.#fail(refusal);
    if (launch.sessionId) this.#reader.beginWith(await storedTodos(env, launch.sessionId));
    if (launch.resumeTurn) this.#reader.turns.resumed(launch.resumeTurn);
    this.#isGated = launch.resumeTurn !== undefined;

    const ready = await this.#open(launch, settings);
    await ready.modes.assertRules();
    // As a launch option, the effort would outrank every later change.
    if (launch.effort) await applyEffort(ready, launch.effort);
    await ready.status.setFast(isFast(launch.options));
    if (launch.resumeTurn && fieldsOf(await ready.query.initializationResult()).session_state === "idle") {
      for (const event of this.#reader.turns.abandon(launch.resumeTurn, NOTHING_TO_RESUME)) this.#emit(event);
    }
    await this.#announce(ready);
    void ready.status.measureContext();
    return ready;
  }

  /**
   * Reads what the process said while no host listened, then makes good what the last host journaled and never sent.
   */
  async #attach(reattachment: Reattachment): Promise<Ready> {
    const { process, sent, model, effort } = reattachment;
    const { turns } = this.#reader;
    const { offset, note } = await process.resumed;
    const checkpoint = readCheckpoint(note);
    this.#model = checkpoint.model;
    this.#grants = new Grants(checkpoint.grants);
    this.#reader.restore(checkpoint);
    turns.expect(sent);
    this.#isGated = checkpoint.isGated;
    this.#requests.beginRejoining(reattachment.openRequests);

    const settings = await resolveSettings(this.#env, reattachment, checkpoint.setup);
    const { unanswered, detour } = checkpoint;
    const ready = await this.#open({ ...reattachment, spawn: () => process }, settings, { offset, unanswered, detour });
    await ready.modes.assertRules();
    // A refused effort or model is no reason to end the process.
    await applyEffort(ready, effort).catch(() => {});
    await ready.status.setFast(isFast(reattachment.options)).catch(() => {});
    if (model && model !== this.#model) await this.#applyModel(ready, model).catch(() => {});
    await this.#requests.finishRejoining();
    for (const prompt of turns.takeUnreceived()) await ready.send(prompt);
    await this.#announce(ready);
    return ready;
  }

  async #open(
    start: RunSettings & Pick<Launch, "spawn">,
    settings: ResolvedSettings,
    past?: ReplayState & { detour?: Detour },
  ): Promise<Ready> {
    this.#over.signal.throwIfAborted();
    const { canUseTool, onElicitation, preToolUse } = this.#requests;
    const hooks = hooksFor(settings, preToolUse, wakeUpHook(this.#emit), () => this.#ready?.modes);
    const plain = { ...launchOptions(start, this.#env, settings), canUseTool, onElicitation, hooks };
    const options =
      settings.setup.announces || settings.setup.guardsInHost ? withAnnouncing(plain, start.calls) : plain;
    this.#connecting = connect(this.#isGated ? withGate(options, this.#gate) : options, start.spawn, past);
    const connection = await this.#connecting;
    const { query, bridge } = connection;
    const modes = new ModeControl(
      {
        query,
        env: this.#env,
        start,
        settings,
        grants: this.#grants,
        detour: past?.detour,
        checkpoint: () => this.#acknowledge(),
        emit: this.#emit,
      },
      past !== undefined,
    );
    const status = new StatusReporter(query, this.#emit);
    const spending = start.leftUsd ? new SpendingReporter(query, this.#emit) : undefined;
    this.#ready = { ...connection, modes, status, spending, setup: settings.setup };

    let reported: unknown;
    bridge.listen({
      message: (message) => {
        this.#read(message, bridge.offset, modes);
        if (this.#isLive) spending?.follow(message);
      },
      initialized: (reply) => {
        this.#reader.signedIn(fieldsOf(reply.account));
        reported = reply.current_permission_mode;
        modes.begin(reported);
        this.#isLive = true;
      },
    });
    await query.initializationResult();
    if (!modeFrom(reported)) throw new Error(`It is in an unknown mode: ${reported}.`);
    void connection.finished().then((error) => this.#crashed(error));
    return this.#ready;
  }

  async #announce({ process, modes }: Ready): Promise<void> {
    const pid = await process.pid;
    // This comes first, so that every process that the journal knows as ready has a checkpoint.
    this.#acknowledge();
    this.#wasReady = true;
    this.#emit({ type: "ready", mode: modes.mode, pid });
    if (!this.#over.signal.aborted) this.#openGate();
  }

  #read(message: SDKMessage, offset: number, modes: ModeControl): void {
    if (this.#over.signal.aborted) return;
    try {
      if (this.#isLive) modes.follow(message).catch((error: unknown) => this.#crashed(error));
      if (this.#isLive && message.type === "result") this.#tell(() => modes.settleRules());
      if (this.#isLive) this.#ready?.status.follow(message);
      const overruled = this.#requests.overruledIn(message);
      if (overruled)
        this.#tell(async ({ query }) => this.#emit({ type: "item", item: await overruledNotice(query, overruled) }));
      if (this.#reader.read(message, offset)) this.#acknowledge();
    } catch (error) {
      void this.#crashed(error);
    }
  }

  /** Events are journaled as they are emitted, and a host that fails to journal one detaches before this. */
  #acknowledge(): void {
    if (!this.#ready || this.#over.signal.aborted) return;
    const { process, bridge, setup, modes } = this.#ready;
    const checkpoint = {
      ...this.#reader.save(),
      setup,
      grants: this.#grants.state,
      detour: modes.detour,
      model: this.#model,
      isGated: this.#isGated,
      unanswered: bridge.unanswered,
    };
    process.acknowledge?.(bridge.offset, writeCheckpoint(checkpoint));
  }

  async #applyModel({ query }: Ready, model: string): Promise<void> {
    await query.setModel(model);
    this.#model = model;
    this.#acknowledge();
  }

  /** Adds a step that nobody awaits. */
  #tell(step: (ready: Ready) => void | Promise<void>): void {
    this.#steps.add(step).catch((error: unknown) => this.#crashed(error));
  }

  async #crashed(error: unknown): Promise<undefined> {
    this.#hasCrashed = true;
    const connection = await this.#connection();
    if (this.#over.signal.aborted) return;
    await connection?.close();
    const exit = (await connection?.process.exited) ?? { code: null, signal: null, stderr: "" };
    const said = messageOf(error);
    const wasAttaching = "process" in this.#start && !this.#wasReady;
    return this.#fail(
      wasAttaching ? reattachFailure(exit.stderr.trim() || said) : exitFailure(exit, said, this.#wasReady),
    );
  }

  #fail(failure: Failure): undefined {
    this.#emit({ type: "exited", failure });
    // If that could not be journaled, the host has detached.
    if (!this.#over.signal.aborted) void this.end();
  }

  async #connection(): Promise<SdkQuery | undefined> {
    return this.#connecting?.catch(() => undefined);
  }

  #stopListening(): void {
    this.#over.abort();
    this.#reader.stop();
  }

  readonly #emit = (event: AgentEvent): void => {
    if (this.#over.signal.aborted) return;
    this.#listener(event);
    if (event.type === "item" && event.item.kind === "tool") this.#addBackgroundOutput(event.item);
  };

  /** No message carries what a background command printed. The row stands without it if the agent does not answer. */
  #addBackgroundOutput(row: ToolBody): void {
    const task = row.background && row.status !== "running" && this.#reader.translator.tasks.startedBy(row.id);
    if (!task) return;
    this.#steps
      .add(({ query }) => {
        const add = (output: CommandOutput) => {
          if (!this.#over.signal.aborted) this.#listener({ type: "item", item: withOutput(row, output) });
        };
        taskOutput(query, task).then(add, () => {});
      })
      .catch(() => {});
  }
}

async function deliver({ modes, send }: Ready, prompt: Prompt): Promise<void> {
  // The sandbox has to let new attachments in, and the person's settings may have opened it since the last turn.
  if (modes.mode === "sandbox") await modes.assertRules();
  await send(prompt);
}

function applyEffort({ query }: Ready, effort: string | null): Promise<void> {
  return query.applyFlagSettings({ effortLevel: effort ? effortLevel(effort) : null });
}
