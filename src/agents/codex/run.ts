import type { AgentEvent } from "../../core/agent-event.ts";
import type { SettingsChange } from "../../core/chat/launch-spec.ts";
import { isWider, narrower } from "../../core/modes.ts";
import type { Failure } from "../../protocol/chat.ts";
import type { CommandOutput } from "../../protocol/item.ts";
import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import type { Answer } from "../../protocol/request.ts";
import {
  type AgentRun,
  type Environment,
  type Launch,
  type LaunchedProcess,
  type Prompt,
  type Reattachment,
  TranscriptGone,
} from "../agent.ts";
import { CHILDREN_GUIDE } from "../children-guide.ts";
import { AgentFailure, errorText, failureOf, isGone, reattachFailure } from "../failures.ts";
import type { AgentInspector } from "../inspector.ts";
import { noteContent, RESTARTED } from "../prompt-content.ts";
import { Steps } from "../steps.ts";
import { AppServer, spawnAppServer } from "./app-server.ts";
import { readCheckpoint, writeCheckpoint } from "./checkpoint.ts";
import { type Catalog, readCatalog } from "./details.ts";
import { configFilesIn, readOnlyArgs } from "./folder-config.ts";
import type { Installation } from "./installation.ts";
import { OPENING_ACCESS } from "./modes.ts";
import { OPENING_PROFILE, profileArgs } from "./profiles.ts";
import type { Notification } from "./protocol.ts";
import { blankedSecrets, sandboxAccess } from "./sandbox.ts";
import { inputOf, OpenThread, type ThreadContext } from "./thread.ts";
import { chosenSettings, type SettingsState } from "./thread-settings.ts";
import { endOfRollout } from "./unreported-commands.ts";

/** Deltas are not journaled, so they are acknowledged only to keep the keeper's buffer small. */
const UNACKNOWLEDGED_BYTES = 1_000_000;

/** Drives one app server with one thread, from its launch or from reattaching, until it ends or is left to the keeper. */
export class CodexRun implements AgentRun {
  readonly #installation: Installation;
  readonly #start: Launch | Reattachment;
  readonly #listener: (event: AgentEvent) => void;
  readonly #steps: Steps<OpenThread>;
  readonly #over = new AbortController();
  #process: LaunchedProcess | undefined;
  #server: AppServer | undefined;
  #thread: OpenThread | undefined;
  #catalog: Catalog | undefined;
  #rules: string[];
  #isReady = false;
  /** The output has been dealt with up to here, and acknowledged up to `#savedAt`. */
  #offset = 0;
  #savedAt = 0;

  constructor(installation: Installation, start: Launch | Reattachment, listener: (event: AgentEvent) => void) {
    this.#installation = installation;
    this.#start = start;
    this.#rules = start.rules;
    this.#listener = listener;
    const starting = "process" in start ? this.#attach(start) : this.#launch(start);
    const ready = starting.catch((error) => this.#exit(this.#failureOf(error)));
    this.#steps = new Steps(ready, this.#over.signal, () => this.#server?.isLost ?? false);
  }

  prompt(prompt: Prompt): void {
    this.#tell(async (thread) => {
      await thread.carryOn();
      await thread.prompt(prompt);
    });
  }

  steer(prompt: Prompt): void {
    this.#tell((thread) => thread.steer(prompt));
  }

  answer(requestId: string, answer: Answer): Promise<void> {
    return this.#ask((thread) => thread.answer(requestId, answer));
  }

  setMode(mode: Mode): Promise<void> {
    return this.#ask((thread) => thread.setMode(mode));
  }

  configure(change: SettingsChange): Promise<void> {
    return this.#ask((thread) => thread.configure(change));
  }

  /** Reins applies the rules itself, so one that is revoked is gone at once. */
  async setRules(rules: string[]): Promise<void> {
    this.#rules = rules;
  }

  async inspect(): Promise<AgentInspector> {
    await this.#ask(() => {});
    if (!this.#thread) throw new Error("The agent has ended.");
    return this.#thread.inspector;
  }

  stopTask(id: string): Promise<void> {
    return this.#ask((thread) => thread.work.stopTask(id));
  }

  async readOutput(itemId: string): Promise<CommandOutput | undefined> {
    return this.#thread?.translator.state.calls[itemId]?.printed;
  }

  interrupt(): void {
    this.#tell((thread) => thread.interrupt());
  }

  async end(): Promise<void> {
    this.#stopListening();
    await this.#process?.end();
  }

  detach(): void {
    this.#stopListening();
    this.#process?.detach?.();
  }

  async #launch(launch: Launch): Promise<OpenThread> {
    const { cwd, chatId, variables, sessionId, resumeTurn, mode } = launch;
    const installation = this.#installation;
    // Codex reads no AGENTS.md in a folder that it distrusts, so one with nothing to trust counts as trusted.
    const trusted = (launch.trusted && !launch.readOnly) || !configFilesIn(installation.env, cwd).length;
    const args = await accessArgs(installation.env, launch);
    this.#over.signal.throwIfAborted();
    const server = this.#connect(
      spawnAppServer(installation, { cwd, trusted, chatId, variables, args }, launch.spawn),
      0,
    );
    await server.initialize();
    this.#catalog = await readCatalog(server, installation, cwd);
    const settings = chosenSettings(this.#catalog, launch, mode.mode);
    const options = this.#openingOptions(settings);
    const open = (threadId: string) => {
      const turns = { hasRecord: sessionId !== null, told: [], steered: [] };
      this.#thread = new OpenThread(this.#threadContext(server), { threadId, settings, turns });
      return this.#thread;
    };
    // A resumed thread may go on with a goal before the reply has been read.
    const resumed = sessionId ? open(sessionId) : undefined;
    const { thread: opened } = await (sessionId
      ? server.call("thread/resume", { ...options, threadId: sessionId, excludeTurns: true }).catch((error) => {
          throw isGone(errorText(error)) ? new TranscriptGone() : error;
        })
      : server.call("thread/start", options));
    const thread = resumed ?? open(opened.id);
    thread.translator.state.rollout = endOfRollout(opened.path);
    await thread.apply(settings).catch((error) => {
      const message = `${installation.name} did not take ${MODE_LABELS[mode.mode]}: ${errorText(error)}`;
      throw error instanceof AgentFailure ? error : new AgentFailure({ cause: "mode", message });
    });
    await this.#announce(server, thread);
    if (resumeTurn) await thread.startTurn({ id: resumeTurn }, inputOf(noteContent(RESTARTED)));
    return thread;
  }

  /** Reads what the process said while no host listened, then makes good what the last host journaled and never sent. */
  async #attach(reattachment: Reattachment): Promise<OpenThread> {
    const { process, sent, openRequests, cwd } = reattachment;
    this.#process = process;
    const { offset, note } = await process.resumed;
    this.#over.signal.throwIfAborted();
    const checkpoint = readCheckpoint(note);
    const server = this.#connect(process, offset);
    const thread = new OpenThread(this.#threadContext(server), checkpoint);
    const { turns } = thread;
    const untold = () => sent.filter(({ id }) => !turns.state.told.includes(id));
    this.#thread = thread;
    turns.inDoubt = untold().find(({ steered }) => !steered)?.id;
    // Every reply comes after all that was printed before, so the past has been read once this is back.
    this.#catalog = await readCatalog(server, this.#installation, cwd);
    turns.inDoubt = undefined;
    await thread.apply(chosenSettings(this.#catalog, reattachment, thread.settings.mode));
    // A narrowing may never have left, or not have ended the turn, and nothing may be sent before it.
    const mode = narrower(reattachment.mode.mode, thread.settings.mode);
    if (mode !== thread.settings.mode || isWider(turns.state.turn?.runsIn ?? mode, mode)) await thread.setMode(mode);
    thread.requests.rejoin(openRequests);
    await this.#announce(server, thread);
    await thread.carryOn();
    for (const prompt of untold()) await (prompt.steered ? thread.steer(prompt) : thread.prompt(prompt));
    return thread;
  }

  #openingOptions({ mode, model }: SettingsState) {
    const { cwd } = this.#start;
    // Only Full access has no sandbox to keep the host's socket from a command. These replace the person's own instructions.
    const guided = [CHILDREN_GUIDE, this.#catalog?.instructions].filter(Boolean).join("\n\n");
    const developerInstructions = mode === "full" ? guided : undefined;
    const config = mode === "sandbox" ? blankedSecrets(this.#installation.env) : {};
    const own = this.#catalog?.hasOwnProfile && { sandbox: undefined, permissions: OPENING_PROFILE };
    // A resumed thread would keep the writable folders that it had in a terminal.
    return { cwd, runtimeWorkspaceRoots: [cwd], model, developerInstructions, config, ...OPENING_ACCESS, ...own };
  }

  #connect(process: LaunchedProcess, from: number): AppServer {
    let isDelta = false;
    this.#process = process;
    this.#offset = from;
    const server = new AppServer(this.#installation, process, {
      notification: (notification) => {
        isDelta = /delta$/i.test(notification.method);
        this.#read(notification);
      },
      // Once a new host may have the process, the request is that one's to answer.
      request: (request) => this.#over.signal.aborted || (this.#thread?.requests.take(request) ?? false),
      consumed: (end) => {
        this.#offset = from + end;
        if (!isDelta || this.#offset - this.#savedAt > UNACKNOWLEDGED_BYTES) this.#save();
        isDelta = false;
      },
    });
    void server.supervisor.lost.then((failure) => this.#exit(this.#failureOf(new AgentFailure(failure))));
    this.#server = server;
    return server;
  }

  #read(notification: Notification): void {
    if (this.#over.signal.aborted) return;
    this.#thread?.take(notification);
    if (this.#isReady && notification.method === "turn/completed") this.#tell((thread) => thread.carryOn());
  }

  #threadContext(server: AppServer): ThreadContext {
    return {
      installation: this.#installation,
      server,
      cwd: this.#start.cwd,
      chatId: this.#start.chatId,
      catalog: () => this.#catalog as Catalog,
      hasUntrustedConfig: () =>
        !this.#start.trusted && configFilesIn(this.#installation.env, this.#start.cwd).length > 0,
      openingOptions: (settings) => this.#openingOptions(settings),
      rules: () => this.#rules,
      emit: this.#emit,
      save: () => this.#save(),
    };
  }

  async #announce(server: AppServer, thread: OpenThread): Promise<void> {
    const pid = await server.process.pid;
    const isBusy = () => thread.turns.state.turn !== undefined && !thread.requests.state.open.length;
    server.supervisor.markStarted();
    server.supervisor.watch(isBusy, () => server.call("thread/loaded/list", {}).catch(() => {}));
    thread.reportOptions();
    if (!this.#catalog?.hasSubscription) this.#emit({ type: "subscription" });
    else {
      // The windows also come with each reply of the model's.
      const limits = server.call("account/rateLimits/read", undefined);
      limits.then(({ rateLimits }) => thread.translator.takeLimits(rateLimits)).catch(() => {});
    }
    // This comes first, so that every process that the journal knows as ready has a checkpoint.
    this.#save();
    this.#isReady = true;
    this.#emit({ type: "ready", mode: thread.settings.mode, pid });
  }

  /** Events are journaled as they are emitted, and a host that fails to journal one detaches before this. */
  #save(): void {
    if (!this.#thread || this.#over.signal.aborted) return;
    this.#savedAt = this.#offset;
    this.#process?.acknowledge?.(this.#offset, writeCheckpoint(this.#thread.checkpoint));
  }

  #ask(step: (thread: OpenThread) => void | Promise<void>): Promise<void> {
    return this.#steps.add(async (thread) => {
      await step(thread);
      this.#save();
    });
  }

  /** Adds a step that nobody awaits. */
  #tell(step: (thread: OpenThread) => void | Promise<void>): void {
    this.#ask(step).catch((error) => this.#exit(this.#failureOf(error)));
  }

  #failureOf(error: unknown): Failure {
    const failure = failureOf(this.#installation, error);
    return "process" in this.#start && !this.#isReady ? reattachFailure(failure.detail ?? failure.message) : failure;
  }

  #exit(failure: Failure): undefined {
    this.#emit({ type: "exited", failure });
    // If that could not be journaled, the host has detached.
    if (!this.#over.signal.aborted) void this.end();
  }

  #stopListening(): void {
    this.#over.abort();
    this.#server?.supervisor.release();
  }

  readonly #emit = (event: AgentEvent): void => {
    if (!this.#over.signal.aborted) this.#listener(event);
  };
}

async function accessArgs(env: Environment, launch: Launch): Promise<string[]> {
  const { cwd, chatId, readOnly } = launch;
  if (readOnly) return [...(await profileArgs(env, { cwd })), ...(await readOnlyArgs(env))];
  const sandbox = await sandboxAccess(env, { cwd, chatId }).catch((error) => {
    // A folder that can't be confined still serves the other modes.
    if (launch.mode.mode === "sandbox") throw new AgentFailure({ cause: "mode", message: errorText(error) });
    return undefined;
  });
  return profileArgs(env, { cwd, sandbox });
}
