import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { type Announced, CALL_WAIT_MS, type CallWatcher } from "../../agents/agent.ts";
import { startedRunOf, terminalOf, turnOf } from "../../core/chat/owner.ts";
import { titleFrom } from "../../core/chat/turns.ts";
import type { Journal } from "../../journal/journal.ts";
import { promptSummary } from "../../protocol/attachment.ts";
import type { ChatEvent } from "../../protocol/chat.ts";
import type { Item, ToolCategory } from "../../protocol/item.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { RunningCall } from "./folder-history.ts";
import type { Histories } from "./histories.ts";
import { Recording } from "./recording.ts";
import { chooseWatched, describeCall, keepSampling } from "./running-call.ts";

/** A turn that only answers never needs a snapshot. A longer one gets its first ahead of its first call. */
const HEAD_START_MS = 1_000;
const CHANGING: ToolCategory[] = ["command", "edit", "mcp"];
const IN_TERMINAL = "terminal";

type Current = {
  key: string;
  cwd: string;
  recording: Recording;
  timer: NodeJS.Timeout;
  /** The calls whose end has been seen. */
  ended: Set<string>;
  /** The calls that have waited for a person. */
  asked: Set<string>;
  /** Stands for all the calls of an agent that tells of none. */
  whole?: RunningCall;
};

/** Follows one chat, and has its folder snapshotted around its turns, and the files that a call names read around that call. */
export class ChatRecorder implements CallWatcher {
  readonly #chat: LiveChat;
  readonly #histories: Histories;
  readonly #journal: Journal;
  readonly #announcesCalls: () => boolean;
  readonly #calls = new Map<string, RunningCall>();
  /** The running commands that can change no file, such as `ls`. A subagent's may outlast the turn. */
  readonly #harmless = new Set<string>();
  #current: Current | undefined;
  #isDeleted = false;
  #isFirstLook = true;

  constructor(chat: LiveChat, histories: Histories, journal: Journal, announcesCalls: () => boolean) {
    this.#chat = chat;
    this.#histories = histories;
    this.#journal = journal;
    this.#announcesCalls = announcesCalls;
    chat.subscribe(chat.seq, (event) => this.#hear(event));
    this.#isFirstLook = false;
  }

  async before(id: string, { file: named, command, folder }: Announced = {}): Promise<void> {
    const current = this.#current;
    if (!current) return;
    const { recording } = current;
    const { id: chat, cwd } = this.#chat.state;
    const call: RunningCall = { chat, cwd, file: named && resolved(resolve(cwd, named)) };
    const item = named || command ? undefined : this.#journal.timeline.get(chat, id);
    describeCall(call, item?.kind === "tool" ? item : { command }, folder && folder !== cwd ? resolved(folder) : cwd);
    if (call.shell?.reach === "none") return void this.#harmless.add(id);
    this.#harmless.delete(id);
    const history = this.#histories.of(cwd);
    chooseWatched(call, (path) => history.has(path));
    const needsSnapshot = recording.needsSnapshot(call);
    if (needsSnapshot && (await isOverdue(recording.mark()))) recording.unannounced(true);
    if (current.ended.has(id) || !this.#current) return;
    this.#cancel(id);
    call.followsWait = current.asked.has(id) && !needsSnapshot;
    this.#calls.set(id, this.#histories.begin(call));
    recording.callBegan(call, needsSnapshot);
    keepSampling(call);
    // The sooner that a snapshot sees what a person saved during the wait, the less can the call hide it.
    if (call.followsWait) recording.markSoon();
  }

  waits(id: string): void {
    this.#current?.asked.add(id);
    this.#cancel(id);
  }

  #cancel(id: string): void {
    const call = this.#calls.get(id);
    if (call) this.#histories.cancel(call);
    this.#calls.delete(id);
  }

  #hear(event: ChatEvent): void {
    if (event.type === "commit") for (const item of event.items) this.#follow(item);
    this.#isDeleted ||= event.type === "deleted";
    if (event.type === "text") return;
    const key = this.#workKey();
    const goesOn = key === this.#current?.key;
    if (goesOn && (!this.#current || this.#current.cwd === this.#chat.state.cwd)) return;
    this.#finish(key === undefined);
    if (key !== undefined) this.#start(key);
    // An agent that announces no calls may have changed files in its new folder before the move was known.
    if (goesOn && !this.#current?.recording.isWatched) this.#current?.recording.unannounced(true);
  }

  /** Names the work that is going on, if any is. A background subagent's goes with the turn before it. */
  #workKey(): string | undefined {
    const { state } = this.#chat;
    const terminal = terminalOf(state);
    // What changes while a reviewer reads is never its work.
    if (this.#isDeleted || state.reviews) return undefined;
    // What set-up changes, such as a lockfile, is no part of the turn that waits for it.
    const isSettingUp = state.owner.kind === "preparing" && state.owner.step === "setup";
    if (isSettingUp && turnOf(state)?.phase === "unsent") return undefined;
    if (terminal) return terminal.busy || !terminal.observed ? IN_TERMINAL : undefined;
    return (
      turnOf(state)?.id ??
      (state.tasks.some(({ kind }) => kind === "subagent") ? (this.#current?.key ?? "background") : undefined)
    );
  }

  #follow(item: Item): void {
    const current = this.#current;
    if (!current || item.kind !== "tool" || current.ended.has(item.id)) return;
    const { state } = this.#chat;
    // Before a process is ready, rows come from its transcript's past.
    const mayHaveRun =
      CHANGING.includes(item.category) && item.status !== "denied" && (startedRunOf(state) || terminalOf(state));
    const call = this.#calls.get(item.id);
    if (call) describeCall(call, item);
    // A command's call is over once it is in the background, and its end may come turns later.
    if (item.background && item.status !== "running" && current.recording.isWatched && !call) return;
    if (item.status === "running" && !item.background) {
      if (mayHaveRun && !current.recording.isWatched) current.recording.unannounced(true);
      return;
    }
    current.ended.add(item.id);
    if (this.#harmless.delete(item.id)) return;
    if (call) {
      call.wroteNothing = item.status === "denied" || (!!call.file && item.status === "failed");
      this.#calls.delete(item.id);
      this.#histories.end(call);
      current.recording.callEnded();
    } else if (mayHaveRun) current.recording.unannounced(item.status === "done" || item.status === "running");
    if ((call || mayHaveRun) && current.recording.isWatched) current.recording.markSoon();
  }

  #start(key: string): void {
    const { id: chat, cwd } = this.#chat.state;
    const turn = turnOf(this.#chat.state);
    const { timeline } = this.#journal;
    const log = this.#journal.changes.in(this.#chat.state);
    const lastPrompt = () => timeline.lastTurn(chat)?.id;
    const named = (id: string | undefined) =>
      id ? { id, title: titleFrom(promptSummary(timeline.userItem(chat, id))) } : undefined;
    const known = key === IN_TERMINAL ? undefined : named(turn?.prompted ? turn.id : lastPrompt());
    const prompt = () => known ?? named(lastPrompt());
    const isWatched = key !== IN_TERMINAL && this.#announcesCalls();
    const recording = new Recording({
      ...{ chat, log, prompt, isWatched },
      history: this.#histories.of(cwd),
      isResumed: this.#isFirstLook && log.isOpen(chat, prompt()?.id ?? ""),
      mayWrite: () => !this.#isDeleted && !this.#histories.isClosed,
    });
    const timer = setTimeout(() => void recording.begin(), isWatched ? HEAD_START_MS : 0).unref();
    const whole = isWatched ? undefined : this.#histories.begin({ chat, cwd });
    this.#current = { key, cwd, recording, timer, whole, ended: new Set(), asked: new Set() };
  }

  #finish(isIdle: boolean): void {
    if (!this.#current) return;
    const { recording, timer, whole } = this.#current;
    if (this.#calls.size) recording.callEnded();
    this.#current = undefined;
    clearTimeout(timer);
    if (whole) this.#histories.end(whole);
    if (isIdle) {
      for (const call of this.#calls.values()) this.#histories.end(call);
      this.#calls.clear();
      this.#harmless.clear();
    }
    this.#histories.inBackground(recording.finish());
  }
}

function isOverdue(snapshot: Promise<void>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, CALL_WAIT_MS, true);
    void snapshot.then(() => {
      clearTimeout(timer);
      resolve(false);
    });
  });
}

/** A file that does not exist yet keeps its name. */
function resolved(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}
