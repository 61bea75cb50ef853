import { randomUUID } from "node:crypto";
import { dataPaths } from "../../client/paths.ts";
import type { AgentEvent } from "../../core/agent-event.ts";
import type { SettingsChange } from "../../core/chat/launch-spec.ts";
import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import type { Answer } from "../../protocol/request.ts";
import type { Prompt } from "../agent.ts";
import { AgentFailure, failureOf } from "../failures.ts";
import { type ContentBlock, noteContent, promptContent, REJECTED } from "../prompt-content.ts";
import { Inboxes } from "../sandbox/inboxes.ts";
import { switchMode } from "../turn-modes.ts";
import type { AppServer } from "./app-server.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { type Catalog, optionsOf } from "./details.ts";
import { CodexInspector } from "./inspector.ts";
import type { Installation } from "./installation.ts";
import { accessOf } from "./modes.ts";
import { OpenRequests } from "./open-requests.ts";
import { hasRules } from "./profiles.ts";
import type { Notification, ThreadOptions, UserInput } from "./protocol.ts";
import { blankedSecrets } from "./sandbox.ts";
import { commandIn } from "./slash-commands.ts";
import { changedSettings, type SettingsState, threadSettingsOf } from "./thread-settings.ts";
import { APPROVED } from "./translate/items.ts";
import { Translator } from "./translate/translator.ts";
import { type ChatTurn, Turns } from "./turns.ts";
import { endOfRollout } from "./unreported-commands.ts";
import { Work } from "./work.ts";

const NARROWED =
  "The user narrowed your access, which interrupted you and ended any command that was running. " +
  "Go on with the task, and check what such a command had done before you repeat it.";

export type ThreadContext = {
  installation: Installation;
  server: AppServer;
  cwd: string;
  chatId: string;
  catalog(): Catalog;
  hasUntrustedConfig(): boolean;
  openingOptions(settings: SettingsState): ThreadOptions;
  rules(): string[];
  emit(event: AgentEvent): void;
  /** Gives the keeper a checkpoint. */
  save(): void;
};

/** Drives one open thread. The run calls its asynchronous methods one at a time. */
export class OpenThread {
  readonly id: string;
  readonly translator: Translator;
  readonly requests: OpenRequests;
  readonly turns: Turns;
  readonly work: Work;
  readonly inspector: CodexInspector;
  settings: SettingsState;
  readonly #context: ThreadContext;
  readonly #server: AppServer;
  /** Codex has been told to interrupt this turn of its own. */
  #interrupted: string | undefined;

  constructor(
    context: ThreadContext,
    saved: Pick<Checkpoint, "threadId" | "settings" | "turns"> & Partial<Checkpoint>,
  ) {
    const { installation: program, server, cwd, emit } = context;
    const { threadId } = saved;
    this.id = threadId;
    this.settings = saved.settings;
    this.#context = context;
    this.#server = server;
    const translator = new Translator(threadId, cwd, emit, saved.translator);
    const rules = () => ([this.settings.mode, this.#turn?.runsIn].includes("plan") ? [] : context.rules());
    const isSandboxed = () => this.settings.mode === "sandbox";
    const requests = new OpenRequests({ cwd, server, translator, emit, rules, isSandboxed }, saved.requests);
    this.turns = new Turns(
      { program, threadId, translator, requests, emit, mode: () => this.settings.mode },
      saved.turns,
    );
    this.translator = translator;
    this.requests = requests;
    this.work = new Work(server, threadId, translator);
    this.inspector = new CodexInspector({ ...context, threadId, translator });
  }

  get checkpoint(): Checkpoint {
    const { id: threadId, settings, turns, requests, translator } = this;
    return { threadId, settings, turns: turns.state, requests: requests.state, translator: translator.state };
  }

  take(notification: Notification): void {
    const { method, params } = notification;
    if (method === "serverRequest/resolved") this.requests.resolved(params.requestId);
    this.translator.take(notification);
    this.turns.take(notification);
    if (method === "turn/completed") this.work.turnEnded();
    // Codex can't interrupt a turn that it has not begun.
    if (method === "turn/started" && this.#turn?.stopping) this.#interruptTurn();
  }

  /** Does what the end of one of Codex's turns has left to do. */
  async carryOn(): Promise<void> {
    const { state } = this.turns;
    if (state.turn?.runsIn) return;
    if (state.leftCommands) {
      await this.work.endCutCommands();
      state.leftCommands = undefined;
    }
    if (state.turn?.next) await this.#reopenIfNeeded();
    if (state.turn?.next) await this.startTurn(state.turn, state.turn.next);
  }

  async prompt(prompt: Prompt): Promise<void> {
    await this.#reopenIfNeeded();
    const { state } = this.turns;
    const { id, text } = prompt;
    const context = state.hasRecord ? undefined : prompt.context;
    const { command, words = "" } = commandIn(text) ?? {};
    if (!command) {
      const input = await this.#inputFor({ ...prompt, text: text.replace(/^\/\$/, "$"), context });
      state.told = [id];
      // A turn that Codex has just begun by itself takes the prompt in.
      return this.startTurn({ ...state.turn, id }, input, id);
    }
    const { cwd, emit } = this.#context;
    const enterPlan = () => this.setMode("plan");
    const given = {
      server: this.#server,
      threadId: this.id,
      cwd,
      settings: this.settings,
      inspector: this.inspector,
      enterPlan,
    };
    const turn: ChatTurn = { id, isCommand: true, lacksContext: context !== undefined };
    if ("start" in command) {
      state.told = [id];
      return this.#begin(turn, () => command.start(given, words));
    }
    state.turn = turn;
    await this.#orFail(async () => {
      const reply = await command.reply(given, words);
      if (reply) emit({ type: "item", item: { id: `reply-${id}`, kind: "assistant", text: reply } });
      // A new goal starts a turn.
      if (!turn.runsIn) this.turns.end({ type: "done" });
    });
    state.told = [id];
  }

  startTurn(turn: ChatTurn, input: UserInput[], messageId: string = randomUUID()): Promise<void> {
    const params = { threadId: this.id, clientUserMessageId: messageId, input, ...this.#wireSettings(this.settings) };
    return this.#begin(turn, () => this.#server.call("turn/start", params));
  }

  async steer(prompt: Prompt): Promise<void> {
    const { state } = this.turns;
    const input = await this.#inputFor(prompt);
    state.steered.push(prompt.id);
    state.told.push(prompt.id);
    const isSent = !commandIn(prompt.text) && (await this.#joinTurn(this.id, input, prompt.id));
    if (!isSent) this.turns.settleSteered(prompt.id, false);
  }

  async answer(requestId: string, answer: Answer): Promise<void> {
    const { request, call, asked } = this.requests.find(requestId) ?? {};
    if (!request) throw new Error("The agent no longer waits for that answer.");
    const words = answer.type === "deny" && answer.message ? inputOf(noteContent(REJECTED, answer.message)) : undefined;
    if (request.kind === "plan") return this.#answerPlan(requestId, answer, words);
    // The words go first, so that the model has them when it learns of the rejection.
    if (words) await this.#passOn(words, asked?.params.threadId ?? this.id);
    if (answer.type === "deny" && call) this.translator.markEnding(call, "denied");
    if (answer.type === "deny" && !words) this.interrupt();
    this.requests.settle(requestId, answer);
  }

  setMode(mode: Mode): Promise<void> {
    const { installation, emit } = this.#context;
    const send = () => this.apply({ ...this.settings, mode });
    return switchMode(
      { name: installation.name, from: this.settings.mode, to: mode, send },
      {
        turnMode: () => this.#turn?.runsIn,
        // The mode goes first, as Codex may begin a turn by itself at any time.
        stopWork: () => send().then(() => this.#stopWork(mode)),
        report: (confirmed, turnStaysIn) => emit({ type: "mode", mode: confirmed, turnStaysIn }),
        notice: (text) => this.#notice(text),
      },
    );
  }

  async configure(change: SettingsChange): Promise<void> {
    await this.apply(changedSettings(this.#context.catalog(), this.settings, change));
    this.reportOptions();
    const { installation } = this.#context;
    const { mode } = this.settings;
    const access = accessOf(installation, mode);
    // A read-only sandbox reads everywhere, and Full access has none.
    const writes = "sandboxPolicy" in access ? access.sandboxPolicy.type === "workspaceWrite" : mode !== "plan";
    if (!change.folder || !writes) return;
    if (!change.folder.added) await this.#stopWork(mode);
    else if (this.#turn?.runsIn) this.#notice(`Until its next turn, ${installation.name} asks before it writes there.`);
  }

  async apply(settings: SettingsState): Promise<void> {
    const { installation, cwd } = this.#context;
    await this.#server.call("thread/settings/update", { threadId: this.id, ...this.#wireSettings(settings) });
    const [from, to] = [this.settings.mode, settings.mode];
    const hid = from === "sandbox" || (from === "plan" && hasRules(installation.env, cwd));
    const uncovered = from === "full" && this.#context.catalog().hasOwnProfile;
    if (from !== to && (hid || uncovered || this.#hidesVariables(to))) this.turns.state.needsReopening = true;
    this.settings = settings;
    this.#context.save();
  }

  reportOptions(): void {
    const { emit, catalog } = this.#context;
    emit({ type: "settings", change: { options: optionsOf(catalog().models, this.settings.tier) } });
  }

  /** Stops the turn and every subagent. */
  interrupt(): void {
    const turn = this.#turn;
    this.work.stopSubagents();
    if (!turn) return;
    turn.next = undefined;
    if (turn.runsIn) {
      this.#interruptTurn();
      return;
    }
    for (const { request } of this.requests.state.open) if (request.kind === "plan") this.requests.withdraw(request.id);
    this.turns.end({ type: "stopped" });
  }

  get #turn(): ChatTurn | undefined {
    return this.turns.state.turn;
  }

  #hidesVariables(mode: Mode): boolean {
    return mode === "sandbox" && Object.keys(blankedSecrets(this.#context.installation.env)).length > 0;
  }

  /** An open thread keeps its variables, and what a profile has hidden. Opening it anew would end what still runs. */
  async #reopenIfNeeded(): Promise<void> {
    const { state } = this.turns;
    if (!state.needsReopening) return;
    const { translator, id: threadId, settings } = this;
    const isBusy = this.#turn?.runsIn || translator.running.length || Object.keys(translator.state.working).length;
    if (isBusy || !state.hasRecord) {
      const exposed = "commands can still read secret variables, until a turn begins with no earlier work running";
      if (this.#hidesVariables(settings.mode)) this.#notice(`${this.#context.installation.name}'s ${exposed}.`);
      return;
    }
    await this.#server.call("thread/unsubscribe", { threadId });
    // Codex loads an idle thread afresh if nobody listens to it and the call has a `config`.
    const options = this.#context.openingOptions(settings);
    const { thread } = await this.#server.call("thread/resume", { ...options, threadId, excludeTurns: true });
    translator.state.rollout = endOfRollout(thread.path);
    state.needsReopening = undefined;
    await this.apply(settings);
  }

  async #inputFor(prompt: Prompt): Promise<UserInput[]> {
    const { installation, chatId } = this.#context;
    const inboxes = new Inboxes(dataPaths(installation.env).attachments);
    // This fails for one that is there already, or is gone.
    for (const { path } of prompt.attachments ?? []) await inboxes.deliver(chatId, path).catch(() => {});
    return inputOf(await promptContent(prompt, true, (path) => inboxes.pathOf(chatId, path)));
  }

  #wireSettings(settings: SettingsState) {
    return threadSettingsOf(this.#context.installation, this.#context.catalog(), settings);
  }

  #begin(turn: ChatTurn, start: () => Promise<unknown>): Promise<void> {
    const { mode } = this.settings;
    this.turns.state.turn = { ...turn, runsIn: turn.runsIn ?? mode, next: undefined };
    if (!turn.runsIn) this.#context.emit({ type: "mode", mode });
    const started = this.#orFail(start);
    this.#context.save();
    return started;
  }

  /** A refusal fails the turn. The loss of the process is reported by itself. */
  async #orFail(work: () => Promise<unknown>): Promise<void> {
    await work().catch((error) => {
      if (error instanceof AgentFailure) throw error;
      this.turns.end({ type: "failed", failure: failureOf(this.#context.installation, error) });
    });
  }

  /** Some subagents take no message from outside, and then the agent that started them gets it. */
  async #passOn(words: UserInput[], asker: string): Promise<void> {
    for (const threadId of new Set([asker, this.id])) if (await this.#joinTurn(threadId, words, randomUUID())) return;
    this.#notice(
      `${this.#context.installation.name} could not take your message with the denial. Send it as a prompt.`,
    );
  }

  /** Resolves `false` if the thread has no turn that can take a message now. */
  async #joinTurn(threadId: string, input: UserInput[], clientUserMessageId: string): Promise<boolean> {
    const expectedTurnId = this.translator.state.working[threadId];
    if (!expectedTurnId || this.#turn?.stopping) return false;
    const joined = this.#server.call("turn/steer", { threadId, expectedTurnId, input, clientUserMessageId });
    this.#context.save();
    return joined.then(
      () => true,
      (error) => (error instanceof AgentFailure ? Promise.reject(error) : false),
    );
  }

  async #answerPlan(requestId: string, answer: Answer, words: UserInput[] | undefined): Promise<void> {
    let next = words;
    try {
      if (answer.type !== "allow" || !answer.mode) return;
      await this.setMode(answer.mode);
      await this.#reopenIfNeeded();
      const edited = answer.plan ? [`The user edited it. This is the plan now:\n\n${answer.plan}`] : [];
      next = [APPROVED, ...edited].map((text) => ({ type: "text", text }));
      this.#notice(
        `${this.#context.installation.name} takes a new mode only with a prompt, so Reins sent "${APPROVED}"`,
      );
    } finally {
      // The card is closed, so a refused approval must not leave the turn waiting.
      this.requests.settle(requestId, answer);
      if (next && this.#turn) await this.startTurn(this.#turn, next);
      else this.turns.end({ type: "stopped" });
    }
  }

  /** A turn, a subagent and a command each keep the access that they began with. The turn goes on afterwards. */
  async #stopWork(mode: Mode): Promise<void> {
    const { installation } = this.#context;
    const turn = this.#turn;
    const hadCommands = this.translator.running.some(({ background }) => background);
    if (turn?.runsIn) {
      const goesOn = !turn.stopping && !turn.isCommand;
      if (goesOn) turn.next = inputOf(noteContent(NARROWED));
      this.#interruptTurn();
      this.#context.save();
      while (this.#turn?.runsIn) await this.work.nextTurnEnd();
      const sequel = this.#turn?.next ? ` and had it go on in ${MODE_LABELS[mode]}` : "";
      this.#notice(`${installation.name} can't narrow a turn that is running, so Reins stopped it${sequel}.`);
    }
    await this.work.endAll();
    if (hadCommands) this.#notice(`Reins ended the commands that ${installation.name} had left running.`);
  }

  #interruptTurn(): void {
    const turnId = this.translator.state.working[this.id];
    if (this.#turn) this.#turn.stopping = true;
    if (turnId !== this.#interrupted) void this.work.interrupt(this.id);
    this.#interrupted = turnId;
  }

  #notice(text: string): void {
    this.#context.emit({ type: "item", item: { id: randomUUID(), kind: "notice", topic: "info", text } });
  }
}

export function inputOf(blocks: ContentBlock[]): UserInput[] {
  return blocks.map((block) =>
    block.type === "text" ? block : { type: "image", url: `data:${block.mimeType};base64,${block.data}` },
  );
}
