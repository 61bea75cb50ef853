/** Returns a function whose calls in one turn of the event loop share a run of `all`, which answers them in order. */
export function batched<Given, Result>(all: (given: Given[]) => Promise<Result[]>): (given: Given) => Promise<Result> {
  let next: { given: Given[]; results: Promise<Result[]> } | undefined;
  function begin() {
    const given: Given[] = [];
    const results = new Promise(setImmediate).then(() => {
      next = undefined;
      return all(given);
    });
    return { given, results };
  }
  return async (given) => {
    next ??= begin();
    const at = next.given.push(given) - 1;
    return (await next.results)[at] as Result;
  };
}
