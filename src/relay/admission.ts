import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { type RelayLimits, TokenBucket } from "./limits.ts";

/** Returns the address that a request counts against. A local request that no proxy forwarded counts against none. */
export function sourceOf({ socket, headers }: IncomingMessage, behindProxy = false): string | undefined {
  const peer = unmapped(socket.remoteAddress ?? "");
  const isLocal = peer === "::1" || peer.startsWith("127.");
  const forwarded = headers["x-forwarded-for"];
  if (forwarded === undefined || !(isLocal || behindProxy)) return isLocal ? undefined : network(peer);
  // The proxy adds the last entry. The client may have written those before it.
  const last = String(forwarded).split(",").at(-1)?.trim() ?? "";
  const address = unmapped(last.replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, "$1$3"));
  return network(isIP(address) ? address : peer);
}

function unmapped(address: string): string {
  return address.replace(/^::ffff:(?=\d+\.)/i, "");
}

/** One IPv6 subscriber has a whole /64. */
function network(address: string): string {
  if (isIP(address) !== 6) return address;
  const [head = [], tail = []] = address.split("::").map((half) => (half ? half.split(":") : []));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16).toString(16))
    .join(":");
}

/** Counts the sockets of this node, and of each address. */
export class Admission {
  readonly #limits: RelayLimits;
  readonly #sources = new Map<string, { open: number; opens: TokenBucket }>();
  #open = 0;

  constructor(limits: RelayLimits) {
    this.#limits = limits;
  }

  /** Returns a function to call when the socket has closed, or nothing if there is no room for the socket. */
  admit(source: string | undefined): (() => void) | undefined {
    const { connections, perAddress, opensPerSecond } = this.#limits;
    if (this.#open >= connections) return undefined;
    const entry = (source && this.#sources.get(source)) || {
      open: 0,
      opens: new TokenBucket(perAddress, opensPerSecond),
    };
    if (entry.open >= perAddress || entry.opens.left < 1) return undefined;
    if (source) this.#sources.set(source, entry);
    entry.opens.spend(1);
    entry.open++;
    this.#open++;
    return () => {
      entry.open--;
      this.#open--;
    };
  }

  /** Forgets the addresses that would start afresh anyway. */
  sweep(): void {
    for (const [source, { open, opens }] of this.#sources) {
      if (!open && opens.left >= this.#limits.perAddress) this.#sources.delete(source);
    }
  }
}
