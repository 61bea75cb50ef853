import { once } from "node:events";
import pLimit from "p-limit";

const GONE = "The agent is not running.";

/** Runs what a process is told one step at a time, once it is ready. When it ends, every step left rejects. */
export class Steps<Ready> {
  readonly #ready: Promise<Ready | undefined>;
  readonly #ended: AbortSignal;
  readonly #isDying: () => boolean;
  readonly #queue = pLimit(1);

  constructor(ready: Promise<Ready | undefined>, ended: AbortSignal, isDying: () => boolean) {
    this.#ready = ready;
    this.#ended = ended;
    this.#isDying = isDying;
  }

  add(step: (ready: Ready) => void | Promise<void>): Promise<void> {
    return this.#queue(async () => this.#run(step, await this.#ready));
  }

  #run(step: (ready: Ready) => void | Promise<void>, ready: Ready | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const abandon = () => reject(new Error(GONE));
      if (!ready || this.#ended.aborted) return abandon();
      this.#ended.addEventListener("abort", abandon);
      Promise.resolve(ready)
        .then(step)
        .then(resolve, async (error: unknown) => {
          // The death is to be reported first, or this would be taken for a refusal.
          if (this.#isDying() && !this.#ended.aborted) await once(this.#ended, "abort");
          reject(error);
        })
        .finally(() => this.#ended.removeEventListener("abort", abandon));
    });
  }
}
