import { SHOWING } from "../../protocol/device.ts";

/** Tracks which chats are on a screen. A report expires, since a phone that is locked or offline sends no update. */
export class Screens {
  readonly #claims = new Map<object, { chat: string; timer: NodeJS.Timeout }>();
  readonly #left: (chat: string) => void;

  /** `left` is called when a chat leaves its last screen. */
  constructor(left: (chat: string) => void) {
    this.#left = left;
  }

  shows(chat: string): boolean {
    return [...this.#claims.values()].some((claim) => claim.chat === chat);
  }

  set(screen: object, chat: string | null, lapseMs = SHOWING.lapseMs): void {
    const before = this.#claims.get(screen);
    clearTimeout(before?.timer);
    if (chat === null) this.#claims.delete(screen);
    else this.#claims.set(screen, { chat, timer: setTimeout(() => this.set(screen, null), lapseMs).unref() });
    if (before && !this.shows(before.chat)) this.#left(before.chat);
  }
}
