import { setTimeout as pause } from "node:timers/promises";
import pLimit from "p-limit";
import { type Agent, TranscriptGone } from "../../agents/agent.ts";
import type { TranscriptTail } from "../../agents/terminal.ts";
import { terminalOf } from "../../core/chat/owner.ts";
import type { TerminalEvent } from "../../core/chat/terminal.ts";
import { type TitleSource, wantsTitle } from "../../core/chat/title.ts";
import { titleFrom } from "../../core/chat/turns.ts";
import type { Timeline } from "../../journal/timeline.ts";
import { promptSummary } from "../../protocol/attachment.ts";
import type { DatedItem } from "../../protocol/item.ts";
import type { TerminalReport } from "../../protocol/terminal.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { storeInBatches } from "../history/catch-up.ts";
import type { Services } from "../rpc/handler.ts";

/** An agent writes its transcript a moment after it asks. A request waits this long for its call's row. */
const CALL_ROW_MS = 1_000;

/** Keeps one chat in step with one terminal session. Its calls run one at a time. */
export class Follower {
  readonly #chat: LiveChat;
  readonly #id: string;
  readonly #agent: Agent;
  readonly #timeline: Timeline;
  readonly #transcripts: Services["transcripts"];
  readonly #queue = pLimit(1);
  #tail: TranscriptTail | undefined;

  constructor(
    chat: LiveChat,
    id: string,
    { agents, journal, transcripts }: Pick<Services, "agents" | "journal" | "transcripts">,
  ) {
    this.#chat = chat;
    this.#id = id;
    this.#agent = agents.of(chat.state);
    this.#timeline = journal.timeline;
    this.#transcripts = transcripts;
  }

  get isOver(): boolean {
    return terminalOf(this.#chat.state)?.id !== this.#id;
  }

  /** Adds what the transcript has gained. */
  read(): Promise<void> {
    return this.#inTurn(() => this.#read());
  }

  take({ stay: _id, chat: _chat, sessions, ended, ...report }: TerminalReport): Promise<void> {
    return this.#inTurn(async () => {
      for (const id of sessions.slice(terminalOf(this.#chat.state)?.sessionCount)) {
        await this.#readToEnd();
        this.#tell({ type: "session", id });
        this.#tail = undefined;
      }
      await this.#read();
      await this.#awaitCalls(report.requests.map(({ request }) => request.id));
      this.#tell({ type: "report", report });
      if (!ended) return;
      await this.#readToEnd();
      await this.#transcripts.confirmFolder(this.#chat);
      this.#tell({ type: "ended", ...ended });
    });
  }

  /** Ends a terminal session whose own command never will. */
  abandon(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#readToEnd();
      const { agentSessionId: id, cwd } = this.#chat.state;
      const recorded = id ? await this.#agent.sessions.recordedMode({ id, cwd }).catch(ifGone) : undefined;
      this.#tell({ type: "ended", recorded, exact: false, background: false });
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    return this.#queue(async () => {
      try {
        if (!this.isOver) await work();
      } catch (error) {
        // What was read and not journaled is read again.
        this.#tail = undefined;
        throw error;
      }
    });
  }

  #tell(event: TerminalEvent): void {
    void this.#chat.dispatch({ type: "terminal", id: this.#id, event });
  }

  async #awaitCalls(requestIds: string[]): Promise<void> {
    const { id: chat, requests } = this.#chat.state;
    const fresh = requestIds.filter((id) => !requests.some(({ request }) => request.id === id));
    const deadline = Date.now() + CALL_ROW_MS;
    while (fresh.some((id) => !this.#timeline.has(chat, id)) && Date.now() < deadline) {
      await pause(25);
      await this.#read();
    }
  }

  async #readToEnd(): Promise<void> {
    if (this.#agent.terminal?.follow) return this.#read();
    await this.#catchUp().catch(ifGone);
  }

  async #read(): Promise<void> {
    const { cwd, transcriptCursor } = this.#chat.state;
    const terminal = terminalOf(this.#chat.state);
    if (!terminal?.session) return;
    this.#tail ??= await this.#agent.terminal?.follow?.({ id: terminal.session, cwd }, transcriptCursor);
    if (this.#tail) await this.#add(this.#tail.read()).catch(ifGone);
  }

  async #add(news: ReturnType<TranscriptTail["read"]>): Promise<void> {
    const found = new Map<string, DatedItem>();
    let jumped = false;
    for await (const item of news) {
      if (item === "jumped") jumped = true;
      else if (!jumped || item.kind === "tool") found.set(item.id, item);
    }
    // Only a whole reading tells which branch is live. It can't tell which calls still run, or end those on the timeline.
    if (jumped) await this.#catchUp();
    const items = [...found.values()].filter((item) => !jumped || this.#isUnsettled(item.id));
    await storeInBatches(items, (group) => this.#chat.append(group));
    this.#name();
  }

  async #catchUp(): Promise<void> {
    if (terminalOf(this.#chat.state)?.session) this.#tell({ type: "recorded" });
    await this.#transcripts.catchUp(this.#chat);
  }

  #isUnsettled(id: string): boolean {
    const known = this.#timeline.get(this.#chat.state.id, id);
    return known?.kind === "tool" && (known.status === "running" || known.status === "interrupted");
  }

  #name(): void {
    const { state } = this.#chat;
    const offer = (text: string, source: TitleSource) =>
      void this.#chat.dispatch({ type: "rename", title: titleFrom(text), source });
    const [first] = wantsTitle(state, "prompt") ? this.#timeline.turnsFrom(state.id, 0) : [];
    if (first) offer(promptSummary(this.#timeline.userItem(state.id, first.id)), "prompt");
    const given = this.#tail?.title?.();
    if (given && wantsTitle(state, "agent")) offer(given, "agent");
  }
}

/** A session has no transcript before its first prompt. */
function ifGone(error: unknown): undefined {
  if (!(error instanceof TranscriptGone)) throw error;
}
