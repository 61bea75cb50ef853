import type { Agent } from "../../agents/agent.ts";
import { isAtRest } from "../../core/chat/activity.ts";
import { turnOf } from "../../core/chat/owner.ts";
import type { Keeper } from "../../keeper/client.ts";
import type { ChatEvent } from "../../protocol/chat.ts";
import { PREWARM_LIFE_MS } from "../../protocol/limits.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { PrewarmedAgent, type StartConditions } from "./prewarmed-agent.ts";

/** Each holds over 100 MB. */
const MOST_WAITING = 2;

export type PrewarmRequest = StartConditions & {
  /** This is whoever types. They have one process at most, which ends when they leave. */
  owner: object;
  agent: Agent;

  /** A new chat does not exist yet. */
  chat?: LiveChat;
};

type Entry = {
  process: PrewarmedAgent;
  /** It has no owner once a launch has claimed it. */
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
  /** Oldest first. */
  readonly #entries = new Map<string, Entry>();
  readonly #ending = new Map<string, Promise<unknown>>();
  #closed = false;

  constructor(keeper: Keeper) {
    this.#keeper = keeper;
  }

  has(chatId: string): boolean {
    return this.#entries.has(chatId);
  }

  runOf(chatId: string): PrewarmedAgent["run"] | undefined {
    return this.#entries.get(chatId)?.process.run;
  }

  /** Gives a process that fits a longer life and a new owner. */
  renew({ owner, ...conditions }: PrewarmRequest): boolean {
    const entry = this.#entries.get(conditions.spec.chatId);
    if (!entry?.owner || !entry.process.matches(conditions)) return false;
    entry.owner = owner;
    entry.timer.refresh();
    return true;
  }

  /** The chat must have no other process. */
  start({ owner, agent, spec, read, chat }: PrewarmRequest): void {
    const { chatId } = spec;
    if (this.#closed || this.#entries.has(chatId) || this.#ending.has(chatId)) return;
    const waiting = [...this.#entries].filter(([, entry]) => entry.owner);
    for (const [oldest] of waiting.slice(0, 1 - MOST_WAITING)) void this.drop(oldest);
    const drop = () => void this.drop(chatId);
    this.#entries.set(chatId, {
      owner,
      process: new PrewarmedAgent(agent, { spec, read }, { keeper: this.#keeper, exited: drop }),
      timer: setTimeout(drop, PREWARM_LIFE_MS),
      unwatch: chat?.subscribe(chat.seq, (event) => outdates(event, chat) && drop()),
    });
  }

  /** A launch is being prepared, so the chat's process no longer ends with its owner. Says whether there is one. */
  claim(chatId: string): boolean {
    const entry = this.#entries.get(chatId);
    if (!entry) return false;
    clearTimeout(entry.timer);
    entry.owner = undefined;
    return true;
  }

  /** Returns the id that the keeper knows the waiting process by, if that is just what a launch would start now. */
  runIdFor(conditions: StartConditions): string | undefined {
    const process = this.#entries.get(conditions.spec.chatId)?.process;
    return process?.matches(conditions) ? process.runId : undefined;
  }

  take(chatId: string, runId: string): PrewarmedAgent | undefined {
    return this.#entries.get(chatId)?.process.runId === runId ? this.#remove(chatId) : undefined;
  }

  /** Resolves once the chat has no prewarmed process. */
  async drop(chatId: string): Promise<void> {
    const process = this.#remove(chatId);
    if (process) {
      const ended = Promise.allSettled([process.end()]).then(() => this.#ending.delete(chatId));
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
    return entry?.process;
  }
}

/** The chat is no longer the host's to run, or has a past that the process did not load. */
function outdates(event: ChatEvent, { state }: LiveChat): boolean {
  if (event.type !== "commit" || state.archived || (!isAtRest(state) && !turnOf(state))) return true;
  return event.items.some(({ id, kind }) => kind !== "notice" && id !== turnOf(state)?.id);
}
