import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { messageOf, Refusal } from "../protocol/refusal.ts";

export const WILDCARDS = ["0.0.0.0", "::"];

/** Resolves with the port, which the system picks for 0. */
export async function listenOn(server: Server, { port, listen }: { port: number; listen: string }): Promise<number> {
  try {
    await once(server.listen(port, listen), "listening");
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    const inUse = cause instanceof Error && "code" in cause && cause.code === "EADDRINUSE";
    const message = inUse
      ? `Port ${port} is in use by another program. Stop that program, or choose another port with --port.`
      : `Can't listen on ${listen}, port ${port} (${messageOf(cause)}). Check --listen and --port.`;
    throw Object.assign(new Refusal("unavailable", message), { cause });
  }
}

/** Returns the URL at which this machine reaches a server of its own. */
export function ownUrl(listen: string, port: number): string {
  return `http://${WILDCARDS.includes(listen) ? "127.0.0.1" : bracketed(listen)}:${port}`;
}

export function bracketed(address: string): string {
  return address.includes(":") && !address.startsWith("[") ? `[${address}]` : address;
}

export function refuseUpgrade(stream: Duplex, status: string): void {
  stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
}
