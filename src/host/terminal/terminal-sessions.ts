import { setTimeout as pause } from "node:timers/promises";
import type { Logger } from "pino";
import { TerminalNotes } from "../../client/terminal-notes.ts";
import { terminalOf } from "../../core/chat/owner.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { TerminalOpening, TerminalReport } from "../../protocol/terminal.ts";
import { type Identity, isAlive, isSuspended, signalIfAlive } from "../../system/process-table.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Services } from "../rpc/handler.ts";
import { Follower } from "./follower.ts";

const READ_EVERY_MS = { busy: 100, idle: 400, failing: 2_000 };
/** How long a terminal has to let go once a person insists. A suspended one never does, so it gets no time. */
const INSIST_MS = 6_000;
const EXIT_MS = 2_000;

type Needs = Pick<Services, "paths" | "journal" | "chats" | "agents" | "transcripts">;

/** The chats that terminals drive. Follows each, and takes back one whose terminal has died. */
export class TerminalSessions {
  readonly #services: Needs;
  readonly #log: Logger;
  readonly #notes: TerminalNotes;
  readonly #followers = new Map<string, Follower>();
  /** The command of each of these terminal sessions has a connection open, and so is alive. */
  readonly connected = new Set<string>();
  #closed = false;

  constructor(services: Needs, log: Logger) {
    this.#services = services;
    this.#log = log;
    this.#notes = new TerminalNotes(services.paths);
  }

  /** Picks up the terminal sessions that outlived the last host, and those that began and ended while there was none. */
  async recover(open: (opening: TerminalOpening) => Promise<LiveChat>): Promise<void> {
    const { journal, chats } = this.#services;
    for (const id of journal.activeChatIds()) this.follow(chats.get(id));
    for (const { opening, report } of this.#notes.all()) {
      if (!opening) {
        if (!this.#followers.has(report.stay)) this.#notes.remove(report.stay);
      } else if (report.ended || !lives(opening.wrapper)) {
        const chat = await open(opening).catch((err) => this.#log.warn({ err }, "A terminal's chat was not made"));
        if (!chat || !this.follow(chat)) this.#notes.remove(report.stay);
      }
    }
  }

  /** `undefined` unless a terminal drives the chat. */
  follow(chat: LiveChat): Follower | undefined {
    const terminal = terminalOf(chat.state);
    if (!terminal) return undefined;
    const id = terminal.id;
    const known = this.#followers.get(id);
    if (known) return known;
    const follower = new Follower(chat, id, this.#services);
    this.#followers.set(id, follower);
    void this.#watch(chat, id, follower).finally(() => this.#followers.delete(id));
    return follower;
  }

  close(): void {
    this.#closed = true;
  }

  async #watch(chat: LiveChat, id: string, follower: Follower): Promise<void> {
    let insistedAt: number | undefined;
    let failed = false;
    for (let round = 0; !this.#closed && !follower.isOver && this.#services.chats.find(chat.state.id); round++) {
      const { agentSessionId } = chat.state;
      const terminal = terminalOf(chat.state);
      // Looking for a transcript that does not exist yet means looking in every project.
      const isWorthReading = agentSessionId || terminal?.busy || round % 4 === 0;
      if (terminal?.leave === "now") insistedAt ??= Date.now();
      const isStuck = terminal && insistedAt && (Date.now() - insistedAt > INSIST_MS || isSuspended(terminal.wrapper));
      try {
        if (isStuck || (terminal && !this.connected.has(id) && !lives(terminal.wrapper))) {
          await this.#takeBack(chat, follower, this.#notes.read(id)?.report);
          this.#notes.remove(id);
        } else if (isWorthReading) await follower.read();
        failed = false;
      } catch (err) {
        if (!failed && !this.#closed && !(err instanceof Refusal)) {
          this.#log.error({ chat: chat.state.id, err }, "A terminal's chat could not be followed");
        }
        failed = true;
      }
      await pause(READ_EVERY_MS[failed ? "failing" : terminal?.busy ? "busy" : "idle"], undefined, { ref: false });
    }
  }

  async #takeBack(chat: LiveChat, follower: Follower, left: TerminalReport | undefined): Promise<void> {
    if (left) await follower.take(left);
    const process = terminalOf(chat.state)?.process;
    // The UI may have outlived its command, and two processes must never write one session.
    if (process) await end(process);
    await follower.abandon();
  }
}

async function end(process: Identity): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    signalIfAlive(process, signal);
    signalIfAlive(process, "SIGCONT");
    const deadline = Date.now() + EXIT_MS;
    while (isAlive(process) && Date.now() < deadline) await pause(50);
  }
}

/** Where the system does not tell when a process started, its pid has to do. */
function lives(identity: Identity): boolean {
  if (identity.start) return isAlive(identity);
  try {
    return process.kill(identity.pid, 0);
  } catch {
    return false;
  }
}
