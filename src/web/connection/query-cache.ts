import { type Query, QueryClient, type QueryFilters, queryOptions } from "@tanstack/react-query";
import type { MethodName } from "../../protocol/methods.ts";

/** Holds the hosts' answers under the key `[host, method, params]`. */
export const queryCache = new QueryClient({
  defaultOptions: {
    queries: {
      // An answer is dropped once no screen shows it, so a dialog never opens on an old preview.
      gcTime: 0,
      // A refusal is final, and after a lost connection the next one asks again.
      retry: false,
      // A host on this machine is reachable even when the browser has no network.
      networkMode: "always",
      // A screen may take a new answer as a sign that other things have changed too.
      structuralSharing: false,
    },
  },
});

export type QueryKey = [host: string, method: MethodName, params: unknown];

/** Describes a query that waits while it is not `enabled`, and is asked again each time that it becomes so. */
export function hostQuery<Value>(queryKey: QueryKey, enabled: boolean, queryFn: () => Promise<Value>) {
  return queryOptions({ queryKey, enabled, queryFn });
}

/** Asks again for each answer on screen whose key starts with `queryKey`. */
export function invalidate(...queryKey: QueryKey | [host: string, method: MethodName]): Promise<void> {
  return askAgain({ queryKey });
}

/** Does the same, but spares each answer that was asked for with a `cwd` outside `folder`. */
export function invalidateIn(folder: string, host: string, method: MethodName): Promise<void> {
  function predicate({ queryKey: [, , params] }: Query): boolean {
    const { cwd = folder } = (params ?? {}) as { cwd?: string };
    return cwd.startsWith(folder) && /^([\\/]|$)/.test(cwd.slice(folder.length));
  }
  return askAgain({ queryKey: [host, method], predicate });
}

async function askAgain(filters: QueryFilters): Promise<void> {
  // A first answer that is on its way may be older than the change, and the cache would otherwise settle for it.
  await queryCache.cancelQueries(filters);
  await queryCache.invalidateQueries(filters);
}
