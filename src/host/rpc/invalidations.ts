import type { MethodName } from "../../protocol/methods.ts";
import type { Handlers } from "./handler.ts";

type Listener = (methods: MethodName[], folder?: string) => void;

/** Tells clients which methods now answer differently. It carries no answers, so every role may hear all of it. */
export class Invalidations {
  readonly #listeners = new Set<Listener>();

  publish(...methods: MethodName[]): void {
    for (const listener of this.#listeners) listener(methods);
  }

  /** Says that only the answers about the chats in `folder` have changed. */
  publishIn(folder: string, ...methods: MethodName[]): void {
    for (const listener of this.#listeners) listener(methods, folder);
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

export function invalidationMethods(invalidations: Invalidations) {
  return {
    "invalidation/subscribe": (_params, caller) => {
      caller.subscribe("invalidations", () =>
        invalidations.subscribe((methods, folder) => caller.notify("invalidate", { methods, folder })),
      );
      return null;
    },
  } satisfies Partial<Handlers>;
}
