import { isLoopback } from "../../channel/link.ts";
import { useConnection, useHostLink } from "./context.ts";

/** Tells whether this browser runs on the host's own machine. A relay on loopback has another port than the host. */
export function useIsOnHost(): boolean {
  const { url } = useHostLink();
  const { host } = useConnection();
  return !!host && isLoopback(url) && new URL(url).port === new URL(host.url).port;
}
