/** Returns a cache that shares one answer, for `ms`, among the keystrokes that ask for it. */
export function rememberFor<Value>(ms: number) {
  const known = new Map<string, Promise<Value>>();
  return (key: string, load: () => Promise<Value>): Promise<Value> => {
    const earlier = known.get(key);
    if (earlier) return earlier;
    const loading = load();
    const forget = () => known.delete(key);
    loading.then(() => setTimeout(forget, ms).unref(), forget);
    known.set(key, loading);
    return loading;
  };
}
