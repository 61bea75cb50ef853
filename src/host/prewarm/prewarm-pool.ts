import type { Agent } from "../../agents/agent.ts";
import type { Keeper } from "../../keeper/client.ts";
import type { ChatEvent } from "../../protocol/chat.ts";
import { PREWARM_LIFE_MS } from "../../protocol/limits.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { PrewarmedAgent, type Terms } from "./prewarmed-agent.ts";

/** Each holds over 100 MB. */
const MOST_WAITING = 2;

export type PrewarmRequest = {
  /** Whoever types. They have one spare at most, which ends when they leave. */
  owner: object;
  agent: Agent;
  terms: Terms;
  fingerprint: string;
  /** The chat, if it exists already. */
  chat?: LiveChat;
};

type Entry = {
  spare: PrewarmedAgent;
  /** None once a launch has claimed it. */
  owner: object | undefined;
  timer: NodeJS.Timeout;
  unwatch?(): void;
};

/**
 * The agent processes that wait for a message that is being typed, by the id of their chat. None is in the journal, so
 * a host that dies leaves only strays, which the next host or the keeper ends.
 */
export class PrewarmPool {
  readonly #keeper: Keeper;
  readonly #socket: string;
  /** Oldest first. */
  readonly #entries = new Map<string, Entry>();
  readonly #ending = new Map<string, Promise<unknown>>();
  #closed = false;

  constructor(keeper: Keeper, socket: string) {
    this.#keeper = keeper;
    this.#socket = socket;
  }

  has(chatId: string): boolean {
    return this.#entries.has(chatId);
  }

  /** Gives one that fits a longer life and a new owner. */
  renew({ owner, terms, fingerprint }: PrewarmRequest): boolean {
    const entry = this.#entries.get(terms.chatId);
    if (!entry?.owner || entry.spare.fingerprint !== fingerprint) return false;
    entry.owner = owner;
    entry.timer.refresh();
    return true;
  }

  /** Only for a chat with no process, spare or other. */
  start({ owner, agent, terms, fingerprint, chat }: PrewarmRequest): void {
    const { chatId } = terms;
    if (this.#closed || this.#entries.has(chatId) || this.#ending.has(chatId)) return;
    const waiting = [...this.#entries].filter(([, entry]) => entry.owner);
    for (const [oldest] of waiting.slice(0, 1 - MOST_WAITING)) void this.drop(oldest);
    const drop = () => void this.drop(chatId);
    this.#entries.set(chatId, {
      owner,
      spare: new PrewarmedAgent(
        agent,
        { ...terms, fingerprint },
        { keeper: this.#keeper, socket: this.#socket, exited: drop },
      ),
      timer: setTimeout(drop, PREWARM_LIFE_MS),
      unwatch: chat?.subscribe(chat.seq, (event) => outdates(event, chat) && drop()),
    });
  }

  /** The id for the chat's next run, as the keeper knows the process by it. */
  runIdFor(chatId: string): string | undefined {
    const entry = this.#entries.get(chatId);
    return entry?.owner && entry.spare.runId;
  }

  /** A launch has begun, so the spare no longer ends with its owner. Says whether there is one for that run. */
  claim(chatId: string, runId: string): boolean {
    const entry = this.#entries.get(chatId);
    if (entry?.spare.runId !== runId) return false;
    clearTimeout(entry.timer);
    entry.owner = undefined;
    return true;
  }

  /** Hands over the claimed spare, if it is just what a launch would start now. */
  take(chatId: string, fingerprint: string): PrewarmedAgent | undefined {
    const entry = this.#entries.get(chatId);
    return entry && !entry.owner && entry.spare.fingerprint === fingerprint ? this.#remove(chatId) : undefined;
  }

  /** Resolves once the chat has no spare process. */
  async drop(chatId: string): Promise<void> {
    const spare = this.#remove(chatId);
    if (spare) {
      const ended = Promise.allSettled([spare.end()]).then(() => this.#ending.delete(chatId));
      this.#ending.set(chatId, ended);
    }
    await this.#ending.get(chatId);
  }

  release(owner: object, except?: string): void {
    for (const [id, entry] of this.#entries) if (entry.owner === owner && id !== except) void this.drop(id);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#entries.keys(), ...this.#ending.keys()].map((id) => this.drop(id)));
  }

  #remove(chatId: string): PrewarmedAgent | undefined {
    const entry = this.#entries.get(chatId);
    this.#entries.delete(chatId);
    clearTimeout(entry?.timer);
    entry?.unwatch?.();
    return entry?.spare;
  }
}

/** The chat is no longer the host's to run, or has a past that the process did not load. */
function outdates(event: ChatEvent, { state }: LiveChat): boolean {
  if (event.type !== "commit" || state.terminal || state.held || state.archived) return true;
  return event.items.some(({ id, kind }) => kind !== "notice" && id !== state.turn?.id);
}
