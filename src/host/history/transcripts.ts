import { existsSync } from "node:fs";
import { type AgentSessions, type TranscriptBatch, TranscriptGone } from "../../agents/agent.ts";
import type { SessionCopy } from "../../core/chat/history.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Journal } from "../../journal/journal.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { AgentCatalog, AgentUser } from "../agents/agent-catalog.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { catchUp, type Progress } from "./catch-up.ts";
import { alignReplay } from "./replay-alignment.ts";

type Source = AgentUser & Pick<ChatState, "cwd" | "agentSessionId" | "earlierSessions" | "carriesOver">;

/** The host reaches agents' own records of chats through this, so only this knows how they differ. */
export class Transcripts {
  readonly #agents: AgentCatalog;
  readonly #journal: Journal;

  constructor(agents: AgentCatalog, journal: Journal) {
    this.#agents = agents;
    this.#journal = journal;
  }

  /** Reads the chat's agent session from `cursor`, with the ids that its timeline knows the items by. */
  async *read(state: ChatState, cursor: string | null): AsyncIterable<TranscriptBatch> {
    const { id: chat, cwd, agentSessionId: id } = state;
    const { timeline } = this.#journal;
    const sessions = this.#of(state);
    for await (const batch of id ? sessions.read({ id, cwd }, cursor) : []) {
      if (!sessions.replayed) {
        yield batch;
        continue;
      }
      const prompts = timeline.turnsFrom(chat, 0).map((turn) => timeline.userItem(chat, turn.id));
      const known = {
        prompts: prompts.filter(({ unsent }) => !unsent),
        has: (item: string) => timeline.has(chat, item),
      };
      yield { ...batch, items: alignReplay(batch.items, known) };
    }
  }

  /** Adds the turns that are known to have happened elsewhere. Throws `TranscriptGone`. */
  catchUp(chat: LiveChat, progress?: Progress): Promise<void> {
    return catchUp(chat, (state) => this.read(state, state.transcriptCursor), this.#journal.timeline, progress);
  }

  /** Catches up where looking is cheap. A chat whose transcript is gone will go on from the journal. */
  async refresh(chat: LiveChat): Promise<void> {
    const session = chat.state.agentSessionId;
    if (!session || this.#of(chat.state).replayed) return this.confirmFolder(chat);
    await this.catchUp(chat).catch((error) => {
      if (!(error instanceof TranscriptGone)) throw error;
      void chat.dispatch({ type: "transcriptGone", session });
    });
    await this.confirmFolder(chat);
  }

  /** Returns the folder that a resume of the session would go on in, or `null` if that is where it is launched. */
  async enteredFolder(source: Pick<Source, "agent" | "settings" | "cwd" | "agentSessionId">): Promise<string | null> {
    const { agentSessionId: id, cwd } = source;
    try {
      const folder = id && (await this.#of(source).enteredFolder?.({ id, cwd }));
      return folder && existsSync(folder) ? folder : null;
    } catch (error) {
      if (!(error instanceof TranscriptGone)) throw error;
      return null;
    }
  }

  /** An agent can leave a worktree with no call: when that is removed, the session is replaced, or a terminal UI ends. */
  async confirmFolder(chat: LiveChat): Promise<void> {
    if (!chat.state.launchedIn) return;
    void chat.dispatch({ type: "agentMoved", folder: await this.enteredFolder(chat.state) });
  }

  /** Returns the ids of the prompts that the transcript has gained since it was last compared with the timeline. */
  async newPromptIds(state: ChatState): Promise<Set<string>> {
    const prompts = new Set<string>();
    if (this.#agents.get(state.agent).steers === false) return prompts;
    for await (const { items } of this.read(state, state.transcriptCursor)) {
      for (const item of items) if (item.kind === "user") prompts.add(item.id);
    }
    return prompts;
  }

  /** Copies all before the prompts `leftOut` into a new session, which may work `into` another folder. */
  async copy(source: Source, cut: { leftOut: string[]; hasPast: boolean; into?: string }): Promise<SessionCopy> {
    const { cwd, agentSessionId, earlierSessions } = source;
    const sessions = this.#of(source);
    try {
      const request = { cwd, before: cut.leftOut, into: cut.into };
      const sessionId = await sessions.fork({ ...request, sessions: [agentSessionId, ...earlierSessions] });
      this.#journal.claimSession(sessionId);
      return { sessionId, carriesOver: cut.hasPast && this.needsContext({ ...source, agentSessionId: sessionId }) };
    } catch (error) {
      if (!(error instanceof TranscriptGone)) throw error;
      return { sessionId: null, carriesOver: cut.hasPast };
    }
  }

  /** Makes the chat's conversation available in another folder. Returns nothing if its session serves there as it is. */
  async move(chat: LiveChat, into: string): Promise<SessionCopy | undefined> {
    await this.refresh(chat);
    const { state } = chat;
    if (!state.agentSessionId || this.#of(state).resumesAnywhere) return undefined;
    return this.copy(state, { leftOut: [], hasPast: true, into });
  }

  /** Says whether the next prompt has to bring the conversation as text, since no agent session holds it. */
  needsContext(state: Pick<Source, "agent" | "settings" | "agentSessionId" | "carriesOver">): boolean {
    return !state.agentSessionId && Boolean(state.carriesOver || this.#of(state).replayed);
  }

  /** A terminal UI does not tell Reins that it found no transcript, so this looks first. */
  async readyForTerminal(chat: LiveChat): Promise<void> {
    const session = chat.state.agentSessionId;
    if (session && (await this.#of(chat.state).isTranscriptGone?.(session))) {
      void chat.dispatch({ type: "transcriptGone", session });
    }
    this.requireSessionForTerminal(chat.state);
  }

  /** A terminal UI can't be handed a conversation as text. */
  requireSessionForTerminal(state: Pick<Source, "agent" | "settings" | "agentSessionId" | "carriesOver">): void {
    if (!this.needsContext(state)) return;
    const { name } = this.#agents.get(state.agent);
    throw new Refusal("conflict", `${name} has no session for this chat yet. Send it a message first.`);
  }

  /** Says whether a terminal has the chat's session open now. */
  isLive(state: ChatState): boolean {
    return state.agentSessionId !== null && this.#of(state).isLive(state.agentSessionId);
  }

  wentOnElsewhere(state: ChatState): boolean {
    const { agentSessionId: id, cwd } = state;
    return id !== null && this.#of(state).wentOnElsewhere({ id, cwd });
  }

  #of(source: Pick<Source, "agent" | "settings">): AgentSessions {
    return this.#agents.of(source).sessions;
  }
}
