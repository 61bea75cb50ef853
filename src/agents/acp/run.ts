import { randomUUID } from "node:crypto";
import type { ContentBlock, SessionNotification } from "@agentclientprotocol/sdk/unstable";
import type { AgentEvent, TurnEnd } from "../../core/agent-event.ts";
import type { SettingsChange } from "../../core/chat/launch-spec.ts";
import type { Failure } from "../../protocol/chat.ts";
import type { CommandOutput } from "../../protocol/item.ts";
import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import type { Answer } from "../../protocol/request.ts";
import { selfAndParents } from "../../workspace/containment.ts";
import type { AgentRun, Launch, Prompt } from "../agent.ts";
import { configFiles } from "../environment.ts";
import { AgentFailure, errorText, failureOf } from "../failures.ts";
import { fieldsOf } from "../fields.ts";
import { noteContent, promptContent, REJECTED, RESTARTED } from "../prompt-content.ts";
import { AcpClient, type Installation, type LaunchContext, type Listener, printedJson } from "./connection.ts";
import type { Effort } from "./effort.ts";
import { ModeControl } from "./mode-control.ts";
import { OpenRequests } from "./open-requests.ts";
import type { Profile } from "./profile.ts";
import { Session } from "./session.ts";
import { turnEndOf } from "./translate/failures.ts";
import { chatOptionsOf } from "./translate/options.ts";
import { Translator } from "./translate/translator.ts";
import { tune } from "./tune.ts";

/** How long a cancelled turn may go on before its process is ended. For Stop, a little less than the host allows. */
export const CANCEL_MS = 5_000;
export const STOP_MS = 2_200;
/** A side channel also breaks when its process ends, and then the exit tells more. */
const EXIT_MS = 2_000;

const SLASH_COMMAND = /^\/[\w:-]+(\s|$)/;

type Turn = {
  mode: Mode;
  /** Resolves when the prompt that is under way has ended. */
  prompted?: Promise<unknown>;
  cancelled?: boolean;
  /** By a person. */
  stopped?: boolean;
  /** What the turn goes on with once that prompt has ended. */
  next?: ContentBlock[];
};

/** One process of an ACP agent, with one session. */
export class AcpRun implements AgentRun {
  readonly #installation: Installation;
  readonly #profile: Profile;
  readonly #place: LaunchContext;
  readonly #launch: Launch;
  readonly #translator: Translator;
  readonly #requests: OpenRequests;
  readonly #opened: Promise<{ connection: AcpClient; session: Session; modes: ModeControl; effort: Effort }>;
  #listener: ((event: AgentEvent) => void) | undefined;
  #connection: AcpClient | undefined;
  #session: Session | undefined;
  #modes: ModeControl | undefined;
  #turn: Turn | undefined;
  #hasPrompted = false;
  #canReopen = false;
  /** The session holds the conversation. */
  #hasRecord = false;
  /** The updates that show so. An agent may answer a slash command without its model. */
  #signOfRecord: RegExp | undefined;

  constructor(installation: Installation, launch: Launch, emit: (event: AgentEvent) => void) {
    this.#profile = installation.profile;
    this.#installation = installation;
    this.#launch = launch;
    const { cwd, chatId, variables } = launch;
    this.#place = { cwd, chatId, variables, distrusted: this.#hasUntrustedConfig() ? selfAndParents(cwd) : [] };
    this.#listener = emit;
    const spentUsd = launch.sessionId ? launch.spentUsd : 0;
    this.#translator = new Translator({ ...this.#profile.quirks, cwd: launch.cwd, spentUsd }, this.#emit);
    this.#requests = new OpenRequests(this.#profile, this.#translator, this.#emit);
    this.#opened = this.#open({ ...installation, spawn: launch.spawn });
    this.#opened.catch((error) => this.#exit(failureOf(this.#profile, error)));
  }

  prompt(prompt: Prompt): void {
    const takesImages = fieldsOf(this.#connection?.capabilities.promptCapabilities).image === true;
    // A command is one only at the start of a prompt, so the context waits for the next.
    const isCommand = SLASH_COMMAND.test(prompt.text);
    const context = this.#hasRecord || isCommand ? undefined : prompt.context;
    this.#signOfRecord = !isCommand ? /^(agent_|tool_|plan)/ : prompt.context ? undefined : /^tool_/;
    // OpenCode takes any first word with a slash for a command.
    const command = /^\s*\/(\S+)/.exec(prompt.text)?.[1];
    void this.#runTurn(prompt.id, promptContent({ ...prompt, context }, takesImages), command);
  }

  /** It runs next instead. ACP has no way to say whether the model got a prompt mid-turn. */
  steer({ id }: Prompt): void {
    queueMicrotask(() => this.#emit({ type: "steered", promptId: id, taken: false }));
  }

  async answer(requestId: string, answer: Answer): Promise<void> {
    const { modes } = await this.#opened;
    const waiting = this.#requests.take(requestId);
    if (!waiting) throw new Error("The agent no longer waits for that answer.");
    const { callId, settle } = waiting;
    if (answer.type === "deny") {
      if (callId) this.#translator.denied(callId);
      settle(answer);
      // Some agents would go on after a rejection, and some would not.
      await new Promise(setImmediate);
      return this.#cancelTurn(answer.message ? noteContent(REJECTED, answer.message) : undefined);
    }
    if (answer.type !== "allow" || !answer.mode) return settle(answer);
    const { mode } = answer;
    const approved = modes.approvePlan(mode, () => {
      if (this.#turn) this.#turn.mode = mode;
      const done = this.#translator.finished(callId);
      settle(answer);
      return done;
    });
    // The agent must not be left waiting, nor go on in a mode that it did not confirm.
    await approved.catch(async (error) => {
      settle();
      await this.#cancelTurn();
      throw error;
    });
  }

  async setMode(mode: Mode): Promise<void> {
    await (await this.#opened).modes.set(mode);
  }

  async configure({ model, effort: chosen, option }: SettingsChange): Promise<void> {
    const { session, effort } = await this.#opened;
    await this.#changeOptions(async () => {
      if (model) await session.set("model", model);
      if (chosen !== undefined) await effort.choose(chosen);
      else if (model) await effort.restore();
      if (option) await session.set(option.id, option.value);
    });
  }

  /** No request offers a rule, so there are none. */
  async setRules(): Promise<void> {}

  async readOutput(itemId: string): Promise<CommandOutput | undefined> {
    return this.#translator.outputOf(itemId);
  }

  async stopTask(): Promise<void> {
    throw new Error(`${this.#profile.name} reports no background work.`);
  }

  interrupt(): void {
    if (this.#turn) this.#turn.stopped = true;
    void this.#cancelTurn(undefined, STOP_MS);
  }

  async end(): Promise<void> {
    this.#listener = undefined;
    await this.#connection?.close();
  }

  readonly #emit = (event: AgentEvent) => this.#listener?.(event);

  #hasUntrustedConfig(): boolean {
    const { trusted, cwd } = this.#launch;
    return !trusted && configFiles(this.#profile.folderConfig, cwd, this.#installation.env).length > 0;
  }

  async #open(installation: Installation) {
    const { cwd, sessionId, resumeTurn } = this.#launch;
    const side = this.#profile.sideChannel && (await this.#profile.sideChannel());
    if (!this.#listener) throw new Error("It was ended before it started.");
    const listener: Listener = {
      update: (notification) => this.#update(notification),
      permission: (asked, withdrawn) => this.#requests.permission(asked, withdrawn),
      form: (asked, withdrawn) => this.#requests.form(asked, withdrawn),
    };
    const connection = new AcpClient(installation, this.#place, listener, side);
    this.#connection = connection;
    void connection.lost.then((failure) => this.#exit(failure));
    await connection.initialize();
    this.#canReopen = connection.can("resume") || connection.capabilities.loadSession === true;
    const session = await Session.open(connection, cwd, sessionId);
    this.#hasRecord = sessionId !== null;
    this.#session = session;
    await side?.listen(session.id, cwd, {
      ask: (request, withdrawn) => this.#requests.put(request, withdrawn),
      broke: (error) => {
        const abandon = () => connection.abandon(`could no longer pass its requests on (${errorText(error)})`);
        const timer = setTimeout(abandon, EXIT_MS).unref();
        void connection.lost.then(() => clearTimeout(timer));
      },
    });
    const effort = await tune(session, this.#profile, this.#launch);
    const modes = await this.#takeMode(session);
    const pid = await connection.process.pid;
    void connection.markStarted(() => this.#turn !== undefined && this.#requests.isEmpty, this.#profile.builtIn);
    this.#modes = modes;
    this.#reportOptions();
    this.#emit({ type: "ready", mode: modes.current, pid });
    if (resumeTurn) void this.#runTurn(resumeTurn, noteContent(RESTARTED));
    return { connection, session, modes, effort };
  }

  async #takeMode(session: Session): Promise<ModeControl> {
    const { mode } = this.#launch.mode;
    const { name } = this.#profile;
    const modes = new ModeControl(this.#profile, session, mode, {
      turnMode: () => (this.#turn?.prompted ? this.#turn.mode : undefined),
      stopWork: async () => {
        const turn = this.#turn;
        const isRunning = turn?.prompted !== undefined;
        // A prompt that has not left waits for the new mode.
        if (isRunning || !turn) await this.#cancelTurn();
        if (isRunning) this.#notice(`${name} can't narrow a turn that is running, so Reins stopped it.`);
      },
      report: (confirmed, turnStaysIn) => this.#emit({ type: "mode", mode: confirmed, turnStaysIn }),
      notice: (text) => this.#notice(text),
    });
    await modes.send(mode).catch((error: Error) => {
      if (error.cause instanceof AgentFailure) throw error.cause;
      const remedy = this.#place.distrusted.length ? " Trust the folder, or choose a narrower mode." : "";
      const message = `${name} did not take ${MODE_LABELS[mode]}: ${error.message}${remedy}`;
      throw new AgentFailure({ cause: "mode", message });
    });
    return modes;
  }

  async #changeOptions(change: () => Promise<void>): Promise<void> {
    await this.#modes
      ?.inOrder(() => change().catch((error) => Promise.reject(new Error(errorText(error)))))
      // One change may bring or change another option.
      .finally(() => this.#reportOptions());
  }

  #reportOptions(): void {
    if (this.#session)
      this.#emit({ type: "settings", change: { options: chatOptionsOf(this.#session.options, this.#profile) } });
  }

  #update({ sessionId, update }: SessionNotification): void {
    const session = this.#session;
    if (session && sessionId !== session.id) return;
    const modeId = update.sessionUpdate === "current_mode_update" ? update.currentModeId : this.#modeSaidIn(update);
    if (modeId || update.sessionUpdate === "config_option_update") {
      if (modeId) session?.note("mode", modeId);
      else session?.take(update);
      if (this.#modes) this.#reportOptions();
      this.#modes?.reconsider().catch(this.#leftItsMode);
    } else if (!this.#hasPrompted) {
      // All before the first prompt is a replay of what the chat has already.
      this.#translator.takePast(update);
    } else {
      if (this.#signOfRecord?.test(update.sessionUpdate)) this.#reportSession();
      this.#translator.take(update);
    }
  }

  /** Only Reins and a tool change the mode. At any other time such a report is the model's own words. */
  #modeSaidIn(update: SessionNotification["update"]): string | undefined {
    if (update.sessionUpdate !== "agent_message_chunk" || update.content.type !== "text") return undefined;
    const id = this.#profile.quirks.modeInText?.exec(update.content.text)?.[1];
    const modes = this.#modes;
    if (!id || !modes || this.#translator.hasRunningCall) return id;
    if (id === modes.sending?.mode || id === this.#session?.option("mode")?.value) return id;
    // In case it was a report after all.
    modes.inOrder(() => modes.send(modes.current)).catch(this.#leftItsMode);
    return undefined;
  }

  readonly #leftItsMode = (error: unknown) => this.#connection?.abandon(`left its mode (${errorText(error)})`);

  /** Without an id, the chat gives the next process the conversation as context. */
  #reportSession(): void {
    if (this.#hasRecord || !this.#session) return;
    this.#hasRecord = true;
    if (this.#canReopen) this.#emit({ type: "session", id: this.#session.id });
  }

  async #runTurn(id: string, first: ContentBlock[] | Promise<ContentBlock[]>, command?: string): Promise<void> {
    const turn: Turn = { mode: this.#modes?.current ?? this.#launch.mode.mode };
    this.#turn = turn;
    const { connection, session, modes } = await this.#opened;
    let end: TurnEnd = { type: "stopped" };
    let prompt: ContentBlock[] | undefined = await first;
    const needsFull = command && (await this.#whyNeedsFull(command));
    while (prompt) {
      await modes.inOrder(async () => {});
      if (turn.cancelled) {
        end = { type: "stopped" };
        break;
      }
      if (needsFull && modes.current !== "full") {
        end = { type: "failed", failure: { cause: "mode", message: needsFull } };
        break;
      }
      if (turn.mode !== modes.current) this.#emit({ type: "mode", mode: modes.current });
      turn.mode = modes.current;
      this.#hasPrompted = true;
      this.#requests.refusing = false;
      const prompted = connection.request("session/prompt", { sessionId: session.id, prompt }).then(
        (reply) => turnEndOf(this.#profile, reply),
        (error): TurnEnd => ({ type: "failed", failure: failureOf(this.#profile, error) }),
      );
      turn.prompted = prompted;
      end = await prompted;
      turn.prompted = undefined;
      // Agents report a cancel as an error, or as a normal end.
      if (turn.cancelled || turn.next) end = { type: "stopped" };
      // A question may stay open after its turn, and a call may not.
      this.#requests.withdraw((request) => request.kind !== "question");
      this.#translator.endTurn();
      [prompt, turn.next] = [turn.next, undefined];
    }
    if (this.#turn === turn) this.#turn = undefined;
    this.#emit({ type: "turnEnded", turn: id, end });
  }

  async #whyNeedsFull(command: string): Promise<string | undefined> {
    const guard = this.#profile.commandGuard;
    if (!guard) return undefined;
    const settings = await printedJson(this.#installation, this.#place, guard.args).catch(() => undefined);
    return guard.whyNeedsFull(command, settings);
  }

  /** Resolves when the agent has stopped. With `next`, the turn then goes on with that. */
  async #cancelTurn(next?: ContentBlock[], patienceMs = CANCEL_MS): Promise<void> {
    const turn = this.#turn;
    if (turn) Object.assign(turn, next ? { next } : { cancelled: true, next });
    if (this.#session) this.#connection?.cancel(this.#session.id);
    this.#requests.refusing = turn !== undefined;
    // Gemini stops only once its requests have replies.
    this.#requests.withdraw();
    const timer = setTimeout(() => this.#connection?.abandon("did not stop when it was told to"), patienceMs);
    await turn?.prompted;
    clearTimeout(timer);
  }

  #notice(text: string): void {
    this.#emit({ type: "item", item: { id: randomUUID(), kind: "notice", topic: "info", text } });
  }

  #exit(failure: Failure): void {
    // The chat shows a turn that a person stopped as no more than stopped.
    const { message: text, detail } = failure;
    if (this.#turn?.stopped)
      this.#emit({ type: "item", item: { id: randomUUID(), kind: "notice", topic: "error", text, detail } });
    this.#emit({ type: "exited", failure });
    void this.end();
  }
}
