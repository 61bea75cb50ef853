import { setTimeout as pause } from "node:timers/promises";
import { expect } from "vitest";
import { TestChat } from "../support/chat.ts";
import type { World } from "../support/world.ts";
import { auditUnattendedTurn, turnsOf } from "./audit.ts";
import type { Connection } from "./connection.ts";
import type { Night } from "./night.ts";

const MINUTE_MS = 60_000;
const minuteOf = (at: number) => Math.floor(at / MINUTE_MS);

/** Has a schedule start a chat every minute, and watches its runs. */
export class Scheduler {
  readonly #world: World;
  readonly #night: Night;
  readonly #connection: Connection;
  readonly #started = new Set<string>();
  readonly #violations = new Set<string>();
  #cwd: string;
  #schedule: string;
  #isPaused = false;

  constructor(world: World, night: Night) {
    this.#world = world;
    this.#night = night;
    this.#connection = night.connect(world);
  }

  async work() {
    this.#cwd = await this.#world.repository();
    const newChat = { cwd: this.#cwd, mode: "full", prompt: "say scheduled" };
    const added = await this.#connection.call("schedule/add", { key: "minutely", cron: "* * * * *", newChat });
    this.#schedule = added.id;
    const archived = new Set<string>();
    let end = Number.POSITIVE_INFINITY;
    for (let next = added.next; next <= end || !this.#started.size; await pause(250)) {
      if (this.#night.isOver) end = Math.min(end, this.#night.now());
      const [schedule] = await this.#connection.call("schedule/list");
      const [last] = schedule.runs;
      next = schedule.next;
      const expected = last ? (minuteOf(last.at) + 1) * MINUTE_MS : added.next;
      if (next !== expected) this.#violations.add(`Next due at ${next} and not ${expected}`);
      for (const { outcome, reason, chat } of schedule.runs) {
        if (outcome === "failed") this.#violations.add(reason);
        if (chat) this.#started.add(chat);
      }
      // Idle agents would fill the memory, and draw the faults away from those that work.
      for (const chat of [...this.#started].filter((each) => !archived.has(each))) {
        if ((await this.#connection.call("chat/get", { chat })).status === "running") continue;
        await this.#connection.call("chat/archive", { chat, archived: true });
        archived.add(chat);
      }
    }
    this.#isPaused = true;
    await this.wakeClock();
  }

  /** While no agent is awake, the host would take half a minute to notice that its clock has jumped. */
  async wakeClock() {
    if (!this.#schedule) return;
    await this.#connection.call("schedule/pause", { schedule: this.#schedule, paused: this.#isPaused });
  }

  async audit() {
    expect.soft([...this.#violations]).toEqual([]);
    // A run that was starting as the schedule was paused is recorded a moment later.
    const chats = async () =>
      (await this.#connection.call("chat/list", { all: true })).filter(({ cwd }) => cwd === this.#cwd);
    const unmatched = async () => {
      const [{ runs }] = await this.#connection.call("schedule/list");
      for (const { chat } of runs) if (chat) this.#started.add(chat);
      return (await chats()).length - this.#started.size;
    };
    await expect.poll(unmatched, { message: "Each chat is one recorded run" }).toBe(0);
    const made = await chats();
    expect.soft(new Set(made.map(({ createdAt }) => minuteOf(createdAt))).size, "One a minute").toBe(made.length);
    for (const state of made) {
      const chat = new TestChat(this.#world, state);
      await chat.settled();
      const turns = turnsOf(await chat.items());
      expect.soft(turns.map(([{ text }]) => text)).toEqual(["say scheduled"]);
      auditUnattendedTurn(turns[0], "", this.#night.modelLog);
      const replies = turns[0].filter(({ kind }) => kind === "assistant");
      expect.soft(replies.length, "A scheduled chat answers once").toBeOneOf(state.failure ? [0, 1] : [1]);
    }
    return { scheduled: made.length };
  }
}
