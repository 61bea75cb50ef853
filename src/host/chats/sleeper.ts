import { workOf } from "../../core/chat/activity.ts";
import { runOf } from "../../core/chat/owner.ts";
import type { LiveChat } from "./live-chat.ts";

/** An idle agent process holds over 100 MB. */
const MOST_IDLE = 4;

/** Ends idle agent processes: after a while, or the longest idle first when there are many. */
export class Sleeper {
  /** The chats are in the order in which they fell idle. */
  readonly #idle = new Map<LiveChat, { since: number; timer?: NodeJS.Timeout }>();
  readonly #idleMs: () => number;
  readonly #sleep: (chat: LiveChat) => void;

  constructor(idleMs: () => number, sleep: (chat: LiveChat) => void) {
    this.#idleMs = idleMs;
    this.#sleep = sleep;
  }

  /** Takes in a change to a chat's state. */
  watch(chat: LiveChat): void {
    if (!runOf(chat.state) || workOf(chat.state)) this.forget(chat);
    else if (!this.#idle.has(chat)) {
      this.#idle.set(chat, { since: performance.now() });
      this.reschedule();
    }
  }

  forget(chat: LiveChat): void {
    clearTimeout(this.#idle.get(chat)?.timer);
    this.#idle.delete(chat);
  }

  /** Applies the current idle time to every idle agent, counted from when it fell idle. */
  reschedule(): void {
    const idleMs = this.#idleMs();
    let surplus = this.#idle.size - MOST_IDLE;
    for (const [chat, idle] of this.#idle) {
      const left = surplus-- > 0 ? 0 : idle.since + idleMs - performance.now();
      clearTimeout(idle.timer);
      idle.timer = setTimeout(this.#sleep, Math.max(0, left), chat);
    }
  }
}
