import { createHash } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";

/** Makes random choices that the same seed repeats. */
export class SeededRandom {
  readonly #seed: string;
  #rolls = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  below(limit: number) {
    return (
      createHash("sha256")
        .update(`${this.#seed} ${this.#rolls++}`)
        .digest()
        .readUInt32BE() % limit
    );
  }

  pick<Item>(items: Item[]) {
    return items[this.below(items.length)];
  }

  /** Yields all the items in a random order, again and again, so that a short run leaves none out. */
  *deal<Item>(items: Item[]): Generator<Item, never> {
    for (;;) {
      const left = [...items];
      while (left.length) yield left.splice(this.below(left.length), 1)[0];
    }
  }

  pause(longestMs: number) {
    return pause(this.below(longestMs));
  }
}
