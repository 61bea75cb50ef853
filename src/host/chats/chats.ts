import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Logger } from "pino";
import { hasNarrowed } from "../../core/chat/ancestors.ts";
import type { NewChat } from "../../core/chat/create.ts";
import { runOf } from "../../core/chat/owner.ts";
import { type ChatState, publicChat } from "../../core/chat/state.ts";
import { narrowestKnownMode } from "../../core/chat/terminal.ts";
import { byRecency } from "../../core/view.ts";
import type { Journal, Receipt } from "../../journal/journal.ts";
import type { Keeper } from "../../keeper/client.ts";
import type { Chat, ListEvent } from "../../protocol/chat.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { Clock } from "../clock/clock.ts";
import { type AgentsFate, LiveChat, type LiveChatServices } from "./live-chat.ts";
import { Sleeper } from "./sleeper.ts";
import { Slots } from "./slots.ts";

type ChatsOptions = Pick<LiveChatServices, "journal" | "createDriver" | "autoResume"> & {
  idleMs(): number;
  maxWorking(): number;
  log: Logger;
};

/** Holds all the chats of a host. One is loaded from the journal when it is first needed. */
export class Chats {
  readonly clock: Clock;
  readonly slots: Slots;
  readonly #journal: Journal;
  readonly #log: Logger;
  readonly #services: LiveChatServices;
  readonly #sleeper: Sleeper;
  readonly #loaded = new Map<string, LiveChat>();
  /** These families are about to look at what they have spent. */
  readonly #sharing = new Set<string>();
  readonly #subscribers = new Set<(event: ListEvent) => void>();
  /** Every chat as it was last published, from when the list is first asked for. */
  #listed: Map<string, Chat> | undefined;
  #closed = false;

  constructor({ journal, createDriver, autoResume, idleMs, maxWorking, log }: ChatsOptions) {
    this.#journal = journal;
    this.#log = log;
    const tick = (id: string) => this.#inBackground(async () => this.#closed || this.find(id)?.tick());
    this.clock = new Clock(journal.alarms, tick);
    this.slots = new Slots(maxWorking, tick);
    this.#sleeper = new Sleeper(idleMs, (chat) => this.#inBackground(async () => chat.dispatch({ type: "sleep" })));
    const changed = (chat: LiveChat, before?: ChatState) => {
      this.slots.watch(chat.state);
      this.#sleeper.watch(chat);
      this.clock.update();
      this.#publish({ type: "chat", chat: chat.public });
      if (before && hasNarrowed(narrowestKnownMode(before), narrowestKnownMode(chat.state)))
        for (const id of journal.descendantIds(before.id)) tick(id);
      const { budget, usage } = chat.state;
      if (budget !== before?.budget || (budget && usage.costUsd !== before?.usage.costUsd)) this.#share(chat.state);
    };
    const askForSlot = (state: ChatState) => this.slots.ask(state);
    const stateOf = (id: string) => (this.#loaded.get(id) ?? journal.chat(id))?.state;
    const descendantsOf = (id: string) => journal.descendantIds(id).flatMap((each) => stateOf(each) ?? []);
    this.#services = { journal, createDriver, autoResume, askForSlot, stateOf, descendantsOf, changed };
  }

  /** Picks up what the last host left unfinished. Of the runs that are no chat's, it ends all but `jobRuns`. */
  async recover(keeper: Pick<Keeper, "held" | "endAllExcept">, jobRuns: string[] = []): Promise<void> {
    const chats = this.#journal.activeChatIds().map((id) => this.get(id));
    const held = await keeper.held();
    const claimed = chats.flatMap(({ state }) => runOf(state)?.id ?? []).filter((id) => held.includes(id));
    // This comes before any launch, so that no stray works beside its successor.
    await keeper.endAllExcept([...claimed, ...jobRuns]);
    for (const { state } of chats) this.slots.watch(state);
    for (const chat of chats) chat.recover(claimed.includes(runOf(chat.state)?.id ?? ""));
    this.clock.ring();
    for (const id of this.#journal.discardedChatIds()) this.sweep(id);
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  create(fields: NewChat, receipt?: Receipt): LiveChat {
    this.#requireOpen();
    const chat = LiveChat.create(fields, this.#services, receipt);
    this.#loaded.set(fields.id, chat);
    return chat;
  }

  find(id: string): LiveChat | undefined {
    this.#requireOpen();
    const loaded = this.#loaded.get(id);
    const stored = loaded ? undefined : this.#journal.chat(id);
    if (!stored) return loaded;
    const chat = new LiveChat(stored, this.#services);
    this.#loaded.set(id, chat);
    return chat;
  }

  get(idOrPrefix: string): LiveChat {
    const [id, another] = this.#journal.chatIdsStartingWith(idOrPrefix.toLowerCase());
    if (another) throw new Refusal("invalid", `More than one chat starts with "${idOrPrefix}". Give more of the id.`);
    const chat = id && this.find(id);
    if (!chat) throw new Refusal("not-found", `There is no chat "${idOrPrefix}". \`reins list\` shows the chats.`);
    return chat;
  }

  /** Resolves once its agent has ended and nothing of it is left in the journal. */
  async delete(chat: LiveChat): Promise<void> {
    const { id } = chat.state;
    // Nothing is committed first: to someone who waits, a stopped turn would look like a finished one.
    chat.delete();
    const ended = chat.driver.end();
    this.slots.forget(id);
    this.#sleeper.forget(chat);
    this.clock.update();
    this.#loaded.delete(id);
    if (chat.state.budget) this.#share(chat.state);
    this.#publish({ type: "deleted", id });
    await Promise.all([ended, this.#erase(id)]);
  }

  /** Removes the items of a chat that does not exist. */
  sweep(id: string): void {
    this.#inBackground(() => this.#erase(id));
  }

  applyIdleTime(): void {
    this.#sleeper.reschedule();
  }

  list(): Chat[] {
    this.#listed ??= new Map(this.#journal.chats().map((state) => [state.id, publicChat(state)]));
    return [...this.#listed.values()].sort(byRecency);
  }

  subscribe(subscriber: (event: ListEvent) => void): () => void {
    subscriber({ type: "reset", chats: this.list() });
    return this.onChange(subscriber);
  }

  /** Subscribes without sending the list first. */
  onChange(subscriber: (event: ListEvent) => void): () => void {
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  async close(agents: AgentsFate): Promise<void> {
    this.#closed = true;
    this.clock.close();
    await Promise.allSettled(
      [...this.#loaded.values()].map(async (chat) => {
        this.#sleeper.forget(chat);
        await chat.close(agents);
      }),
    );
  }

  /** Has a family look at what its members have spent, the eldest first. This waits for the steps that are under way. */
  #share({ id, ancestors }: ChatState): void {
    const eldest = ancestors?.findLast((each) => this.#services.stateOf?.(each.id))?.id ?? id;
    if (this.#sharing.has(eldest)) return;
    this.#sharing.add(eldest);
    this.#inBackground(async () => {
      await letOthersRun();
      this.#sharing.delete(eldest);
      if (this.#closed) return;
      const { budget } = this.find(eldest)?.state ?? {};
      const below = this.#journal.descendantIds(eldest);
      if (!below.length && !budget?.below && !budget?.above) return;
      for (const each of [eldest, ...below]) if (!this.#closed) await this.find(each)?.tick();
    });
  }

  async #erase(id: string): Promise<void> {
    for (const _step of this.#journal.sweep(id)) {
      await letOthersRun();
      if (this.#closed) return;
    }
  }

  #inBackground(work: () => Promise<unknown>): void {
    work().catch((error) => this.#log.error({ err: error }, "Housekeeping failed"));
  }

  #requireOpen(): void {
    if (this.#closed) throw new Refusal("unavailable", "The host is stopping.");
  }

  #publish(event: ListEvent): void {
    if (event.type === "chat") this.#listed?.set(event.chat.id, event.chat);
    if (event.type === "deleted") this.#listed?.delete(event.id);
    for (const subscriber of this.#subscribers) subscriber(event);
  }
}
