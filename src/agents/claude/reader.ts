import type { AccountInfo, SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../core/agent-event.ts";
import type { Environment } from "../agent.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { SavedSteps } from "./saved-steps.ts";
import { TitleWatch } from "./title-watch.ts";
import { SessionWatch } from "./transcripts.ts";
import { signInOf } from "./translate/account.ts";
import type { TodoList } from "./translate/todos.ts";
import { Translator } from "./translate/translator.ts";
import { Turns } from "./translate/turns.ts";

/** Deltas are not journaled, so they are acknowledged only to keep the keeper's buffer small. */
const UNACKNOWLEDGED_BYTES = 256_000;

type Context = {
  env: Environment;
  cwd: string;
  sessionId: string | null;
  emit(event: AgentEvent): void;
  interrupt(): void;
};

type ReaderState = Pick<Checkpoint, "session" | "lastStep" | "translator" | "turns">;

/** Turns one process's messages into events. With its saved state, another reader goes on from the next message. */
export class Reader {
  readonly turns: Turns;
  translator: Translator;
  readonly #context: Context;
  readonly #watch: SessionWatch;
  readonly #titles: TitleWatch;
  readonly #steps: SavedSteps;
  #session: string | null = null;
  #savedAt = 0;
  /** A checkpoint holds the text that is streaming, so they get rarer as that grows. */
  #streamedChars = 0;

  constructor(context: Context) {
    this.#context = context;
    this.turns = new Turns(context.interrupt);
    this.translator = new Translator(context.cwd);
    this.#steps = new SavedSteps(context.env, context.cwd);
    this.#watch = new SessionWatch(context.env, context.sessionId, (id) => context.emit({ type: "session", id }));
    this.#titles = new TitleWatch(context.env, context.cwd, (title) => context.emit({ type: "title", title }));
  }

  signedIn(account: AccountInfo): void {
    const signIn = signInOf(account);
    this.turns.signIn = signIn;
    const maySubscribe = (account.apiKeySource ?? "none") === "none" && (signIn === "login" || signIn === "loginToken");
    if (!maySubscribe) this.#context.emit({ type: "subscription" });
  }

  beginWith(todos: TodoList): void {
    this.translator = new Translator(this.#context.cwd, todos);
  }

  save(): ReaderState {
    const lastStep = this.#steps.last;
    return { session: this.#session, lastStep, translator: this.translator.save(), turns: this.turns.save() };
  }

  restore({ session, lastStep, translator, turns }: ReaderState): void {
    this.#steps.last = lastStep;
    this.turns.restore(turns);
    for (const event of this.translator.restore(translator)) this.#context.emit(event);
    if (session) this.#lookFor(session);
  }

  /** `offset` is where the message ends. Returns whether the output is now due to be acknowledged. */
  read(message: SDKMessage, offset: number): boolean {
    const { emit } = this.#context;
    const events = this.#translated(message);
    for (const event of events) emit(event.type === "usage" ? { ...event, offset } : event);
    const isInit = message.type === "system" && message.subtype === "init";
    if (isInit || message.type === "result") this.#lookFor(message.session_id);
    for (const event of this.turns.follow(message)) {
      emit(event);
      if (isInit && event.type === "turnStarted") this.#woke(event.turn);
    }

    const onlyStreamed = message.type === "stream_event" && events.every((event) => event.type === "text");
    if (!onlyStreamed) this.#streamedChars = 0;
    for (const event of events) if (event.type === "text") this.#streamedChars += event.text.length;
    if (onlyStreamed && offset - this.#savedAt < Math.max(UNACKNOWLEDGED_BYTES, this.#streamedChars)) return false;
    this.#savedAt = offset;
    return true;
  }

  /**
   * Resolves once another process could go on with the turn: the transcript has its steps, and the session is named.
   */
  async resumable(signal: AbortSignal): Promise<void> {
    await this.#steps.caughtUp(signal);
    if (this.#session && !signal.aborted) this.#lookFor(this.#session);
  }

  stop(): void {
    this.#watch.stop();
    this.#titles.stop();
  }

  #woke(turn: string): void {
    const item = this.translator.tasks.woke(turn);
    if (item) this.#context.emit({ type: "item", item });
    // The agent wakes to hear of a subagent that Stop ended, and would carry on with the work.
    else this.turns.stop({ type: "stopped", again: true });
  }

  #lookFor(session: string): void {
    this.#session = session;
    this.#watch.look(session);
    this.#titles.look(session);
  }

  #translated(message: SDKMessage): AgentEvent[] {
    try {
      this.#steps.follow(message);
      return this.translator.translate(message);
    } catch {
      // A message of a shape that this version does not know costs a row, and not the chat.
      return [];
    }
  }
}
