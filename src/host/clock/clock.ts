import type { Alarms } from "../../journal/alarms.ts";
import { Alarm } from "../../keeper/alarm.ts";

/** With no process, only what devices show can be late after a suspend, as any input applies what is due first. */
const ASLEEP_CHECK_MS = 30_000;
const RETRY_MS = 1_000;

/** One timer serves the journal's earliest alarm, by the time of day. While there is none, nothing runs. */
export class Clock {
  /** A schedule stays due until its run is recorded, so this may be called again meanwhile. */
  onScheduleDue: (schedule: string) => void = () => {};
  readonly #alarms: Alarms;
  readonly #tick: (chat: string) => void;
  readonly #timer = new Alarm(() => this.ring());
  #closed = false;

  /** The commit that `tick` makes removes the chat's due alarms, so each is acted on once. */
  constructor(alarms: Alarms, tick: (chat: string) => void) {
    this.#alarms = alarms;
    this.#tick = tick;
  }

  /** Call this after any commit that may have changed the alarms. */
  update(notBefore = 0): void {
    const next = this.#closed ? undefined : this.#alarms.next();
    this.#timer.set(next ? Math.max(next.at, notBefore) : null, next?.anyAwake ? undefined : ASLEEP_CHECK_MS);
  }

  /** Acts on all that is due. An alarm stays if its commit fails, as on a full disk, and is then tried again. */
  ring(): void {
    const now = Date.now();
    for (const chat of this.#alarms.dueChats(now)) this.#tick(chat);
    for (const schedule of this.#alarms.dueSchedules(now)) this.onScheduleDue(schedule);
    this.update((this.#alarms.next()?.at ?? Infinity) <= now ? now + RETRY_MS : 0);
  }

  close(): void {
    this.#closed = true;
    this.update();
  }
}
