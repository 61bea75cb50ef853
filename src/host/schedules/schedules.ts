import { randomUUID } from "node:crypto";
import { LATE_MS } from "../../core/chat/later.ts";
import { titleFrom } from "../../core/chat/turns.ts";
import { firstTime, nextTimes } from "../../core/cron.ts";
import type { StoredSchedule } from "../../journal/schedules.ts";
import type { ParsedParams } from "../../protocol/methods.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import {
  describeRun,
  localTimeZone,
  SCHEDULE_LIMITS,
  type Schedule,
  type ScheduleRun,
} from "../../protocol/schedule.ts";
import { createChat } from "../chats/create-chat.ts";
import type { PushSender } from "../push/push-sender.ts";
import { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { settleNewChat } from "./settle-new-chat.ts";

const UPCOMING = 3;
const PUSHED_CHARS = 200;

const STILL_BUSY: Record<string, string> = {
  running: "The last run was still working.",
  waiting: "The last run was still waiting for you.",
};

const NO_AUTHORITY =
  "The device that set it up has been revoked, or no longer has the Full role. Resume the schedule to take it over.";

/** Keeps the schedules, and starts their chats. */
export class Schedules {
  readonly #services: Services;
  readonly #push: PushSender;
  readonly #starting = new Set<string>();

  constructor(services: Services, push: PushSender) {
    this.#push = push;
    this.#services = services;
  }

  list(): Schedule[] {
    return this.#services.journal.schedules.all().map(publicSchedule);
  }

  times(cron: string, timeZone: string | undefined): number[] {
    firstTime(cron, Date.now(), timeZone);
    return nextTimes(cron, Date.now(), UPCOMING, timeZone);
  }

  async add(params: ParsedParams<"schedule/add">, caller: Caller): Promise<Schedule> {
    const { key, cron, timeZone = localTimeZone() } = params;
    const next = firstTime(cron, Date.now(), timeZone);
    const newChat = await settleNewChat(this.#services, params.newChat, caller);
    const all = this.#services.journal.schedules.all();
    const earlier = key && all.find((schedule) => schedule.key === key);
    if (earlier) return publicSchedule(earlier);
    if (all.length >= SCHEDULE_LIMITS.schedules) {
      throw new Refusal("limit", `There are ${all.length} schedules, which is the limit. Remove one first.`);
    }
    const fresh = { id: randomUUID(), by: caller.actor, paused: false, lastChat: null, runs: [] };
    return this.#write({ ...fresh, key, cron, timeZone, newChat, next });
  }

  /** The times that pass during a pause are not made up for. */
  pause(prefix: string, paused: boolean, by: Actor): Schedule {
    const schedule = this.#find(prefix);
    if (paused) return this.#write({ ...schedule, paused, next: null });
    return this.#write({ ...schedule, paused, by, next: schedule.next ?? nextAfter(schedule, Date.now()) });
  }

  async remove(prefix: string): Promise<Schedule> {
    const schedule = this.#find(prefix);
    this.#services.journal.schedules.remove(schedule.id);
    this.#changed();
    await this.#services.attachments.discard(schedule.newChat.attachments ?? []);
    return publicSchedule({ ...schedule, next: null });
  }

  async runNow(prefix: string, key: string | undefined, by: Actor): Promise<Schedule> {
    const schedule = this.#find(prefix);
    const run = await this.#start(schedule, `by hand ${key ?? randomUUID()}`, by);
    const written = this.#write(withRun(this.#find(schedule.id), { ...run, byHand: true }));
    if (run.reason) throw new Refusal("conflict", run.reason);
    return written;
  }

  /**
   * The row stays due until its run is recorded. The chat commits together with a receipt for that due time, so a
   * host that comes after a crash finds the chat, and starts no second one.
   */
  async runDue(id: string): Promise<void> {
    const { schedules } = this.#services.journal;
    const schedule = schedules.get(id);
    const due = schedule?.next;
    if (!due || due > Date.now() || this.#starting.has(id)) return;
    this.#starting.add(id);
    try {
      const run = this.#obstacle(schedule, due) ?? (await this.#start(schedule, String(due), schedule.by));
      const latest = schedules.get(id);
      if (!latest) return;
      if (run.reason === NO_AUTHORITY) latest.paused = true;
      // One run stands for all the times that were missed.
      const next = latest.paused ? null : nextAfter(latest, Math.max(run.at, due));
      this.#write({ ...withRun(latest, { ...run, ...(run.at - due > LATE_MS && { lateFrom: due }) }), next });
      if (run.outcome === "failed" && run.reason !== latest.runs[0]?.reason) this.#announce(latest, run);
    } finally {
      this.#starting.delete(id);
    }
  }

  /** Returns the run that says why no chat starts, if none does. */
  #obstacle({ id, by, lastChat }: StoredSchedule, due: number): ScheduleRun | undefined {
    const { journal, chats, factory } = this.#services;
    if (factory.hasMade(keyOf(id, String(due)))) return undefined;
    if (by.deviceId && journal.devices.get(by.deviceId)?.role !== "full") {
      return { at: Date.now(), outcome: "failed", reason: NO_AUTHORITY };
    }
    const reason = lastChat && STILL_BUSY[chats.find(lastChat)?.public.status ?? "idle"];
    return reason ? { at: Date.now(), outcome: "skipped", reason } : undefined;
  }

  async #start({ id, newChat }: StoredSchedule, occasion: string, by: Actor): Promise<ScheduleRun> {
    const caller = new Caller({ ...by, name: `a schedule of ${by.name}` }, () => {});
    try {
      const chat = await createChat(this.#services, { ...newChat, key: keyOf(id, occasion) }, caller);
      return { at: chat.createdAt, outcome: "started", chat: chat.id };
    } catch (error) {
      // The run is still due for the next host.
      if (this.#services.chats.isClosed) throw error;
      return { at: Date.now(), outcome: "failed", reason: messageOf(error) };
    }
  }

  #announce({ newChat }: StoredSchedule, run: ScheduleRun): void {
    const title = `Schedule: ${titleFrom(newChat.title ?? newChat.prompt ?? "")}`;
    const body = describeRun(run).slice(0, PUSHED_CHARS);
    for (const device of this.#push.subscribers()) this.#push.post(device, { kind: "failed", title, body });
  }

  #find(prefix: string): StoredSchedule {
    const [found, another] = this.#services.journal.schedules.all().filter(({ id }) => id.startsWith(prefix));
    if (another) throw new Refusal("invalid", `More than one schedule starts with "${prefix}". Give more of the id.`);
    if (!found) throw new Refusal("not-found", `There is no schedule "${prefix}". \`reins schedule list\` shows them.`);
    return found;
  }

  #write(schedule: StoredSchedule): Schedule {
    this.#services.journal.schedules.write(schedule);
    this.#changed();
    return publicSchedule(schedule);
  }

  #changed(): void {
    this.#services.chats.clock.update();
    this.#services.invalidations.publish("schedule/list");
  }
}

function keyOf(schedule: string, occasion: string): string {
  return `schedule ${schedule} ${occasion}`;
}

function nextAfter({ cron, timeZone }: StoredSchedule, after: number): number | null {
  return nextTimes(cron, after, 1, timeZone)[0] ?? null;
}

/** Runs in a row that did not start for the same reason share one entry, so that they do not push the others out. */
function withRun(schedule: StoredSchedule, run: ScheduleRun): StoredSchedule {
  if (run.chat && schedule.runs.some(({ chat }) => chat === run.chat)) return schedule;
  const [last, ...older] = schedule.runs;
  const isRepeat = last && run.reason && last.reason === run.reason;
  const runs = isRepeat ? [{ ...run, times: (last.times ?? 1) + 1 }, ...older] : [run, ...schedule.runs];
  return { ...schedule, lastChat: run.chat ?? schedule.lastChat, runs: runs.slice(0, SCHEDULE_LIMITS.runs) };
}

function publicSchedule({ key: _key, by: _by, newChat, ...schedule }: StoredSchedule): Schedule {
  const { prompt = "", title, cwd, agent, mode, worktree = false } = newChat;
  const { cron, next, timeZone } = schedule;
  const upcoming = next ? [next, ...nextTimes(cron, next, UPCOMING - 1, timeZone)] : [];
  return { ...schedule, prompt, title, cwd, agent, mode, worktree, upcoming };
}
