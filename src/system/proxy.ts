import type { Agent } from "node:http";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";

/** Returns the agent that reaches an HTTPS address through `HTTPS_PROXY`, unless `NO_PROXY` names it. */
export function proxyFor(address: string): Agent | undefined {
  const proxy = new URL(address).protocol === "https:" ? getProxyForUrl(address) : "";
  if (!/^https?:/.test(proxy) || !URL.canParse(proxy)) return undefined;
  // The library gives a bare `host:port` the scheme of the address, where other programs take it for plain HTTP.
  const isBare = !(process.env.https_proxy || process.env.HTTPS_PROXY || "://").includes("://");
  return new HttpsProxyAgent(isBare ? proxy.replace(/^https/, "http") : proxy);
}
