import pLimit, { type LimitFunction } from "p-limit";

/** Runs one piece of work at a time for each folder, in the order in which they came. */
export class FolderQueues {
  readonly #queues = new Map<string, LimitFunction>();

  run<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
    const queue = this.#queues.get(folder) ?? pLimit(1);
    this.#queues.set(folder, queue);
    return queue(work);
  }

  /** Resolves once all the work that has been added so far has ended. */
  async settled(): Promise<void> {
    await Promise.all([...this.#queues.values()].map((queue) => queue(() => {})));
  }
}
