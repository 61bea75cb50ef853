import type { AgentTerminal, Departure, TerminalLaunch, TerminalObserver } from "../../agents/terminal.ts";
import type { ChatHandle, Client } from "../../client/client.ts";
import { TerminalNotes } from "../../client/terminal-notes.ts";
import { terminalToken } from "../../client/terminal-token.ts";
import { allRules } from "../../core/chat/launch-spec.ts";
import { isWider } from "../../core/modes.ts";
import { Alarm } from "../../keeper/alarm.ts";
import type { Mode, TimeLimit } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { TerminalOpening, TerminalReply, TerminalReport } from "../../protocol/terminal.ts";
import { TERMINAL_TOKEN_VARIABLE } from "../../system/marker.ts";
import { identify } from "../../system/process-table.ts";
import { paths } from "../connection.ts";
import { warn } from "../output.ts";
import { type OnScreen, runOnScreen } from "./screen.ts";

const RETRY_MS = 2_000;
const LAST_REPORT_MS = 3_000;

export type TerminalEnd =
  | { type: "exited"; code: number; problem: string | undefined }
  | { type: "handedOver"; chat: string }
  | ({ type: "departed"; wasUnderWay: boolean } & Departure);

/** Runs one chat in one process of the terminal UI. It keeps the host informed, and works on while there is none. */
export class SessionReporter {
  readonly #client: Client;
  readonly #opening: TerminalOpening;
  readonly #notes = new TerminalNotes(paths);
  /** This is set once the host has given the terminal a chat. */
  #chat: string | undefined;
  #feed: ChatHandle | undefined;
  #observer: TerminalObserver | undefined;
  #screen: OnScreen | undefined;
  #process: TerminalReport["process"] = null;
  #session: string | null = null;
  #ended: TerminalReport["ended"];
  #isEnding = false;
  /** The host has ended the UI itself, as this command was suspended. */
  #wasTaken = false;
  #hasReportedEnd = false;
  /** This says why no host will hear of this terminal session. */
  #problem: string | undefined;
  #syncing: Promise<void> | undefined;
  #isStale = false;
  #isDone = false;
  #timeLimits: TimeLimit[] = [];
  /** A UI that can't be made to ask is ended when its time is up, whether or not a host runs. */
  readonly #deadline = new Alarm(() => {
    this.#isOutOfTime = !this.#observer?.news().observed;
    if (this.#isOutOfTime) void this.#end();
  });
  #isOutOfTime = false;

  constructor(client: Client, opening: TerminalOpening, chat: string | undefined) {
    this.#client = client;
    this.#opening = opening;
    this.#chat = chat;
  }

  get draft(): string {
    return this.#observer?.draft ?? "";
  }

  async run(terminal: AgentTerminal, launch: TerminalLaunch): Promise<TerminalEnd> {
    const { observer, lastMode, ...ui } = await terminal.prepare(launch, () => void this.#sync());
    this.#observer = observer;
    this.#session = launch.sessionId;
    const env = { ...ui.env, [TERMINAL_TOKEN_VARIABLE]: terminalToken(this.#opening) };
    const screen = runOnScreen({ ...ui, env }, launch.cwd);
    this.#screen = screen;
    this.#limit(launch.mode.mode, launch.mode.timeLimits ?? []);
    if (screen.pid) {
      this.#process = identify(screen.pid) ?? null;
      observer?.started(screen.pid);
    }
    const unsubscribe = this.#client.connection.subscribe(() => void this.#sync());
    void this.#sync();

    const exit = await screen.exited.catch(async (error) => {
      await this.#finish(true).finally(unsubscribe);
      throw error;
    });
    const wasEnding = this.#isEnding;
    await this.#finish(exit.killed, await lastMode?.()).finally(unsubscribe);
    const wasEnded = (wasEnding || this.#wasTaken) && !exit.wasAsked;
    if (wasEnded && this.#isOutOfTime)
      warn("The time limit has run out, and this terminal UI could not be made to ask.");
    if (wasEnded && observer?.departure)
      return { type: "departed", wasUnderWay: this.#isUnderWay, ...observer.departure };
    if (wasEnded && this.#chat) return { type: "handedOver", chat: this.#chat };
    return { type: "exited", code: exit.code, problem: this.#problem };
  }

  async #finish(killed: boolean, recorded?: Mode): Promise<void> {
    this.#isEnding = true;
    this.#ended = (await this.#observer?.finish(killed)) ?? { recorded, exact: !!recorded, background: false };
    this.#leaveNote();
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, LAST_REPORT_MS);
      void this.#sync().then(() => resolve(clearTimeout(timer)));
    });
    this.#isDone = true;
    this.#deadline.set(null);
    this.#feed?.close();
  }

  /** Tells the host how things stand, and does what it replies. Changes made meanwhile go with one more report. */
  #sync(): Promise<void> {
    if (this.#isDone || !this.#screen) return Promise.resolve();
    if (this.#observer?.departure) void this.#end();
    this.#isStale = true;
    this.#syncing ??= (async () => {
      do {
        await Promise.resolve();
        this.#isStale = false;
        await this.#exchange().catch((error) => this.#fail(error));
      } while (this.#isStale);
      this.#syncing = undefined;
    })();
    return this.#syncing;
  }

  async #exchange(): Promise<void> {
    if (this.#problem || !this.#isUnderWay) return;
    if (!this.#chat) {
      const { chat, waitsFor } = await this.#client.call("terminal/open", this.#lateOpening);
      this.#chat = chat.id;
      if (waitsFor) return this.#end();
    }
    this.#feed ??= this.#client.openChat(this.#chat, (event) => {
      if (event.type === "deleted" || ("chat" in event && event.chat)) void this.#sync();
    });
    const { delivered, report } = this.#report();
    const reply = await this.#client.call("terminal/report", report);
    delivered?.();
    if (report.ended === this.#ended) this.#notes.remove(report.stay);
    // Its own last report may come twice.
    this.#wasTaken ||= reply.wasTaken && !this.#hasReportedEnd;
    this.#hasReportedEnd ||= report.ended !== undefined;
    this.#obey(reply);
  }

  #obey({ chat, answers }: TerminalReply): void {
    const observer = this.#observer;
    const leaving = chat?.terminal ? chat.terminal.leaving : "now";
    if (chat) {
      this.#limit(chat.mode, [...(chat.timeLimits ?? []), ...(chat.terminal?.pendingLimits ?? [])]);
      const pendingMode = chat.terminal?.pendingMode ?? null;
      observer?.align({ pendingMode, rules: allRules(chat), timeLimits: this.#timeLimits });
    }
    for (const [id, answer] of Object.entries(answers)) observer?.answer(id, answer);
    const news = observer?.news();
    // Only the UI's process holds a folded paste.
    const isIdle = news && !news.busy && !news.requests.length && news.unsent !== "paste";
    if (leaving === "now" || (leaving === "idle" && isIdle)) void this.#end();
  }

  #limit(mode: Mode, timeLimits: TimeLimit[]): void {
    this.#timeLimits = timeLimits;
    // Unobserved, it may have left Plan for the timed level.
    const first = timeLimits.find(({ back }) => mode === "plan" || isWider(mode, back));
    this.#deadline.set(first?.until ?? null);
  }

  #fail(error: unknown): void {
    const isFinal = error instanceof Refusal && (error.reason === "not-found" || !this.#chat);
    if (isFinal) {
      // A chat that was deleted leaves its terminal running.
      this.#problem = error.message;
      this.#observer?.align({ pendingMode: null, rules: [], timeLimits: this.#timeLimits });
      this.#notes.remove(this.#opening.stay);
      return;
    }
    this.#leaveNote();
    setTimeout(() => void this.#sync(), RETRY_MS).unref();
  }

  async #end(): Promise<void> {
    if (this.#isEnding) return;
    this.#isEnding = true;
    await this.#observer?.beforeEnd();
    this.#screen?.end();
  }

  #leaveNote(): void {
    if (this.#problem || !this.#isUnderWay) return;
    try {
      this.#notes.write({ report: this.#report().report, ...(!this.#chat && { opening: this.#lateOpening }) });
    } catch {
      // With a full disk, the host still finds the transcript, and takes the narrower mode.
    }
  }

  /** A UI that ends before it has a session, as on a wrong flag, leaves no chat behind. */
  get #isUnderWay(): boolean {
    return this.#chat !== undefined || Boolean(this.#observer?.news().sessions.length);
  }

  get #lateOpening(): TerminalOpening {
    return { ...this.#opening, cwd: this.#observer?.cwd ?? this.#opening.cwd, running: true };
  }

  #report(): { report: TerminalReport; delivered?: () => void } {
    const { stay: id } = this.#opening;
    const sessions = this.#session ? [this.#session] : [];
    const unobserved = { observed: false, busy: false, sessions, requests: [], settled: [], delivered: undefined };
    const { delivered, ...news } = this.#observer?.news() ?? unobserved;
    const report = { ...news, stay: id, chat: this.#chat ?? id, process: this.#process, ended: this.#ended };
    return { report, delivered };
  }
}
