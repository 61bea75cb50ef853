/** A store holds a value that changes. Both functions work unbound, as `useSyncExternalStore` calls them. */
export type Store<T> = { get(): T; subscribe(listener: () => void): () => void };

export type WritableStore<T> = Store<T> & { set(value: T): void };

export function createStore<T>(initial: T): WritableStore<T> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      if (Object.is(value, current)) return;
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
