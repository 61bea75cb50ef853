import type { WireListener } from "./wire.ts";

/**
 * An inbox is the receiving half of a `Wire`. It holds what arrives until someone listens, and reports the end once.
 */
export class Inbox {
  #listener: WireListener | undefined;
  #early: string[] = [];
  #ended = false;

  get ended(): boolean {
    return this.#ended;
  }

  listen(listener: WireListener): void {
    const endedEarly = this.#ended;
    this.#listener = listener;
    for (const message of this.#early.splice(0)) listener.message(message);
    if (endedEarly) listener.closed();
  }

  message(message: string): void {
    if (this.#ended) return;
    if (this.#listener) this.#listener.message(message);
    else this.#early.push(message);
  }

  /** No stream can be open before someone listens, so an early packet is not kept. */
  packet(packet: Uint8Array): void {
    if (!this.#ended) this.#listener?.packet?.(packet);
  }

  progress(): void {
    this.#listener?.progress?.();
  }

  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#listener?.closed();
  }
}
