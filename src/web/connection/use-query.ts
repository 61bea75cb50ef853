import { useQuery as useCachedQuery } from "@tanstack/react-query";
import { type Client, Disconnected } from "../../client/client.ts";
import type { MethodName, Params, Result } from "../../protocol/methods.ts";
import { useConnection, useHostLink } from "./context.ts";
import { invalidationListeners } from "./hosts.ts";
import { hostQuery, invalidate, invalidateIn, type QueryKey, queryCache } from "./query-cache.ts";

invalidationListeners.add((host, method, folder) => {
  void (folder ? invalidateIn(folder, host, method) : invalidate(host, method));
});

/**
 * Asks the host once there are `params`. It asks again on every connection, and whenever the host says that the
 * method's answers have changed. Components that ask the same thing share one request and one answer. With
 * `refreshMs`, it also asks at that interval while the tab is visible.
 */
export function useQuery<Name extends MethodName>(method: Name, params: Params<Name> | undefined, refreshMs?: number) {
  return useCustomQuery<Result<Name>, Params<Name>>(
    method,
    params,
    (client, given) => client.call(method, given),
    refreshMs,
  );
}

/** Does the same for an answer that takes several calls to read. It goes out of date together with `method`. */
export function useCustomQuery<Value, Input>(
  method: MethodName,
  input: Input | undefined,
  read: (client: Client, input: Input) => Promise<Value>,
  refreshMs?: number,
) {
  const { key: host, client } = useHostLink();
  const enabled = useConnection().status === "online" && input !== undefined;
  const key: QueryKey = [host, method, input];
  const query = useCachedQuery(
    { ...hostQuery(key, enabled, () => read(client, input as Input)), refetchInterval: refreshMs },
    queryCache,
  );
  // A lost connection leaves the last answer on screen, and the header says that it may be out of date.
  const error = query.error instanceof Disconnected ? undefined : query.error?.message;
  return { value: error === undefined ? query.data : undefined, error, refresh: () => void invalidate(...key) };
}
