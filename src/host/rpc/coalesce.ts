/** Runs one load at a time for each key. All who ask meanwhile share the next, so no answer is older than its question. */
export function coalesce<Value>() {
  const loads = new Map<string, { running: Promise<Value>; next?: Promise<Value> }>();
  return function share(key: string, load: () => Promise<Value>): Promise<Value> {
    const current = loads.get(key);
    if (!current) {
      const running = load().finally(() => loads.delete(key));
      loads.set(key, { running });
      return running;
    }
    const again = () => share(key, load);
    current.next ??= current.running.then(again, again);
    return current.next;
  };
}
