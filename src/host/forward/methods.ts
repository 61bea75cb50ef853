import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { joinSocket } from "../../client/stream-socket.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { Handlers } from "../rpc/handler.ts";

/** A client names only a port, so a forward reaches no other machine. */
const LOOPBACK = ["127.0.0.1", "::1"];

export function forwardMethods() {
  return {
    "forward/check": () => null,
    "forward/connect": async ({ port, stream }) => {
      joinSocket(await connectToLoopback(port), stream);
      return null;
    },
  } satisfies Partial<Handlers>;
}

async function connectToLoopback(port: number): Promise<Socket> {
  let problem: unknown;
  for (const host of LOOPBACK) {
    const socket = connect({ host, port, allowHalfOpen: true, noDelay: true });
    try {
      await once(socket, "connect");
      return socket;
    } catch (error) {
      problem ??= error;
    }
  }
  if ((problem as NodeJS.ErrnoException).code === "ECONNREFUSED")
    throw new Refusal("not-found", `Nothing listens on port ${port} of the host, at 127.0.0.1 or ::1.`);
  throw new Refusal("unavailable", `Port ${port} of the host can't be reached: ${messageOf(problem)}`);
}
