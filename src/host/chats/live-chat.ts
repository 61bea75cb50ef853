import { randomUUID } from "node:crypto";
import type { AgentRun } from "../../agents/agent.ts";
import type { AgentEvent } from "../../core/agent-event.ts";
import { createChat, type NewChat } from "../../core/chat/create.ts";
import { decide, type Input } from "../../core/chat/decide.ts";
import { folderAfter } from "../../core/chat/folder.ts";
import type { MaintenanceJob } from "../../core/chat/owner.ts";
import { runOf } from "../../core/chat/owner.ts";
import { type ChatState, publicChat } from "../../core/chat/state.ts";
import type { Context, Effect, Step } from "../../core/chat/transition.ts";
import { gistOf } from "../../core/gist.ts";
import type { Journal, Receipt, StoredChat } from "../../journal/journal.ts";
import type { Chat, ChatEvent, Page } from "../../protocol/chat.ts";
import type { DatedItem, Item, ItemBody } from "../../protocol/item.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";

const RECOVER_AGAIN_MS = 2_000;

export type Driver = {
  /** These calls to the process change nothing that the journal holds. */
  readonly commands?: Pick<AgentRun, "readOutput" | "moveToBackground" | "inspect">;
  /** Resolves with the reason if the agent refused the effect, and never rejects. */
  perform(effect: Effect): Promise<string | undefined>;
  end(): Promise<void>;
  /** Leaves the process to the keeper. One that could not be reattached is ended. */
  detach(): Promise<void>;
};

/** What becomes of the agents when their host closes. */
export type AgentsFate = "end" | "keep";

export type LiveChatServices = {
  journal: Journal;
  createDriver(chat: LiveChat): Driver;
  autoResume?(): boolean;
  askForSlot?: Context["askForSlot"];
  stateOf?: Context["stateOf"];
  descendantsOf?: Context["descendantsOf"];
  /** Told of every change to a chat's state. */
  changed(chat: LiveChat, before?: ChatState): void;
};

/** Joins the pure rules to the world: decides, commits, tells subscribers, and only then acts. */
export class LiveChat {
  readonly driver: Driver;
  readonly #services: LiveChatServices;
  readonly #subscribers = new Set<(event: ChatEvent) => void>();
  /** Items that are streaming, with their text so far. Deltas are never journaled. */
  readonly #streaming = new Map<string, Item>();
  #stored: StoredChat;
  #public: { of: ChatState; chat: Chat } | undefined;
  #deleted = false;
  /** A recovery that is not journaled yet. Until it is, the state speaks of a process that nothing listens to. */
  #recovery: { kept: boolean; timer: NodeJS.Timeout } | undefined;

  constructor(stored: StoredChat, services: LiveChatServices) {
    this.#stored = stored;
    this.#services = services;
    this.driver = services.createDriver(this);
  }

  static create(fields: NewChat, services: LiveChatServices, receipt?: Receipt): LiveChat {
    const context = contextOf(services, fields.id, (item) => item);
    const step = createChat(fields, context);
    const { seq } = services.journal.commit(undefined, step, context.now, receipt);
    const chat = new LiveChat({ state: step.state, seq }, services);
    services.changed(chat);
    void chat.#perform(step.effects);
    return chat;
  }

  get state(): ChatState {
    return this.#stored.state;
  }

  get seq(): number {
    return this.#stored.seq;
  }

  get public(): Chat {
    if (this.#public?.of !== this.state) this.#public = { of: this.state, chat: publicChat(this.state) };
    return this.#public.chat;
  }

  /** Has committed, or thrown, when it returns. The promise is for the effects, as `Driver.perform` describes. */
  dispatch(input: Input, receipt?: Receipt): Promise<string | undefined> {
    this.#requireUndeleted();
    if (this.#recovery && input.type !== "recover") this.#recoverNow(this.#recovery.kept);
    const context = contextOf(this.#services, this.state.id, (item) => this.#withLiveText(item));
    const step = decide(this.state, input, context);
    if (step.state !== this.state || step.items.length || receipt) this.#commit(step, context.now, receipt);
    const performed = this.#perform(step.effects);
    if (step.rearrange) this.#summarise();
    return performed;
  }

  /** Applies what is due. */
  async tick(): Promise<void> {
    const cron = this.state.later?.some(({ repeats }) => repeats) ? await import("../../core/cron.ts") : undefined;
    const before = this.state;
    void this.dispatch({ type: "tick", nextTime: cron && ((pattern, after) => cron.nextTimes(pattern, after, 1)[0]) });
    // An alarm that had nothing to do would otherwise ring for ever.
    if (this.state === before) this.#services.journal.alarms.write(before);
  }

  /** Finds the way back to the chat's process, or clears up after it. Keeps trying for as long as the disk is full. */
  recover(kept: boolean): void {
    try {
      this.#recoverNow(kept);
    } catch {
      this.recoverLater(kept);
    }
  }

  /** In a moment, or ahead of the next input. */
  recoverLater(kept: boolean): void {
    this.#forgetRecovery();
    this.#recovery = { kept, timer: setTimeout(() => this.recover(kept), RECOVER_AGAIN_MS) };
  }

  receive(run: string, event: AgentEvent): void {
    if (event.type === "wakeUpCall") {
      import("../schedules/wake-ups.ts")
        .then(({ applyWakeUpCall }) => ({ done: true, text: applyWakeUpCall(this, run, event.id, event.call) }))
        .catch((error) => ({ done: false, text: messageOf(error) }))
        .then(event.reply);
      return;
    }
    if (event.type !== "text") {
      void this.dispatch({ type: "agent", run, event });
      return;
    }
    const item = this.#streaming.get(event.itemId);
    if (!item || run !== runOf(this.state)?.id) return;
    this.#streaming.set(item.id, { ...item, text: item.text + event.text });
    this.#publish({ type: "text", itemId: item.id, offset: item.text.length, text: event.text });
  }

  /** Ends the process, prepares the chat, and gives it to `work` alone. Prompts sent meanwhile are queued. */
  async maintain<Result>(job: MaintenanceJob, work: () => Promise<Result>): Promise<Result> {
    const id = randomUUID();
    const hasChat = () => this.state.owner.kind === "maintenance" && this.state.owner.id === id;
    const refused = await this.dispatch({ type: "beginMaintenance", id, job });
    if (!hasChat()) throw new Refusal("conflict", refused ?? "The chat was archived or deleted meanwhile.");
    try {
      await this.driver.end();
      return await work();
    } finally {
      if (hasChat() && !this.#deleted) this.#endMaintenance();
    }
  }

  /** Adds what the agent's transcript has and the timeline lacks. */
  append(dated: DatedItem[]): void {
    this.#requireUndeleted();
    const { seq, items } = this.#services.journal.append(this.state.id, this.#stored, dated);
    this.#stored = { ...this.#stored, seq };
    this.#publish({ type: "commit", seq, items });
    const folder = dated.map(folderAfter).findLast(Boolean);
    if (folder) void this.dispatch({ type: "agentMoved", folder });
    this.#summarise();
  }

  /** Replay, then live, with no gap: nothing can commit between the two. */
  subscribe(after: number | undefined, subscriber: (event: ChatEvent) => void): () => void {
    const { seq } = this.#stored;
    const missed = after === undefined ? undefined : this.#services.journal.replay(this.state.id, after);
    if (missed) {
      const items = [...missed.filter(({ id }) => !this.#streaming.has(id)), ...this.#streaming.values()];
      subscriber({ type: "commit", seq, chat: this.public, items });
    } else subscriber(this.#reset());
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  page(before?: number): Page {
    const { items, hasOlder } = this.#services.journal.timeline.page(this.state.id, before);
    return { items: items.map((item) => this.#withLiveText(item)), hasOlder };
  }

  until(holds: (state: ChatState) => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (!this.#deleted && !holds(this.state)) return;
        this.#subscribers.delete(check);
        resolve();
      };
      this.#subscribers.add(check);
      check();
    });
  }

  /** Keeps the text that has streamed so far. The next host takes it from there, as it does after a crash. */
  async close(agents: AgentsFate): Promise<void> {
    this.#forgetRecovery();
    const items = [...this.#streaming.values()].map(({ position: _position, at: _at, ...body }) => body);
    const released = agents === "end" ? this.driver.end() : this.driver.detach();
    try {
      if (items.length) this.#commit({ state: this.state, items, queued: [], effects: [] }, Date.now());
    } finally {
      await released;
    }
  }

  delete(): void {
    this.#services.journal.delete(this.state.id);
    this.#deleted = true;
    this.#forgetRecovery();
    this.#publish({ type: "deleted" });
  }

  #summarise(): void {
    const summary = gistOf(this.#services.journal.timeline.lastReply(this.state.id));
    if (summary !== this.state.summary) void this.dispatch({ type: "summary", summary });
  }

  #endMaintenance(): void {
    try {
      void this.dispatch({ type: "endMaintenance" });
    } catch {
      // The disk is full. Recovery ends a job too, and keeps trying.
      this.recoverLater(false);
    }
  }

  #recoverNow(kept: boolean): void {
    void this.dispatch({ type: "recover", kept });
    this.#forgetRecovery();
  }

  #forgetRecovery(): void {
    clearTimeout(this.#recovery?.timer);
    this.#recovery = undefined;
  }

  #requireUndeleted(): void {
    if (this.#deleted) throw new Refusal("not-found", "The chat has been deleted.");
  }

  #reset(): ChatEvent {
    return { type: "reset", seq: this.#stored.seq, chat: this.public, ...this.page() };
  }

  #commit(step: Step, now: number, receipt?: Receipt): void {
    const before = this.state;
    const changed = step.state !== before;
    const { seq, items } = this.#services.journal.commit(this.#stored, step, now, receipt);
    this.#stored = { state: step.state, seq };
    for (const item of items) {
      if ("streaming" in item && item.streaming) this.#streaming.set(item.id, item);
      else this.#streaming.delete(item.id);
    }
    const chat = changed ? this.public : undefined;
    this.#publish(step.rearrange ? this.#reset() : { type: "commit", seq, items, ...(chat && { chat }) });
    if (changed) this.#services.changed(this, before);
  }

  async #perform(effects: Effect[]): Promise<string | undefined> {
    return (await Promise.all(effects.map((effect) => this.driver.perform(effect)))).find(Boolean);
  }

  #publish(event: ChatEvent): void {
    for (const subscriber of this.#subscribers) subscriber(event);
  }

  #withLiveText<Body extends ItemBody>(item: Body): Body {
    const live = this.#streaming.get(item.id);
    return live ? { ...item, text: live.text } : item;
  }
}

function contextOf(services: LiveChatServices, chat: string, withLiveText: (item: ItemBody) => ItemBody): Context {
  const { journal } = services;
  return {
    now: Date.now(),
    newId: randomUUID,
    autoResume: services.autoResume,
    askForSlot: services.askForSlot,
    stateOf: services.stateOf,
    descendantsOf: services.descendantsOf,
    promptText: (id) => journal.promptText(chat, id),
    userItem: (id) => journal.timeline.userItem(chat, id),
    positionOf: (id) => journal.timeline.get(chat, id)?.position,
    outcomeOf: (requestId) => journal.timeline.outcome(chat, requestId),
    approvedPlanBefore: (id) => journal.ledger.approvedPlan(chat, journal.timeline.get(chat, id)?.position ?? 0),
    unfinishedItems: () => journal.timeline.unfinished(chat).map(withLiveText),
  };
}
