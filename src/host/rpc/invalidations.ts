import type { MethodName } from "../../protocol/methods.ts";
import type { Handlers } from "./handler.ts";

/** Tells clients which methods now answer differently. It carries no data, so every role may hear all of it. */
export class Invalidations {
  readonly #listeners = new Set<(methods: MethodName[]) => void>();

  publish(...methods: MethodName[]): void {
    for (const listener of this.#listeners) listener(methods);
  }

  subscribe(listener: (methods: MethodName[]) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

export function invalidationMethods(invalidations: Invalidations) {
  return {
    "invalidation/subscribe": (_params, caller) => {
      caller.subscribe("invalidations", () =>
        invalidations.subscribe((methods) => caller.notify("invalidate", { methods })),
      );
      return null;
    },
  } satisfies Partial<Handlers>;
}
