import { once } from "node:events";
import { connect } from "node:net";
import type { Wire } from "../protocol/wire.ts";
import { assertOwnSocketFolder, type DataPaths } from "./paths.ts";
import { socketWire } from "./socket-wire.ts";

export class HostNotRunning extends Error {
  override readonly name = "HostNotRunning";

  constructor(options?: ErrorOptions) {
    super("The host is not running. Start it with `reins start`.", options);
  }
}

/** These mean that there is no socket, that a dead host left it behind, or that the host is stopping. */
const ABSENT_CODES: unknown[] = ["ENOENT", "ECONNREFUSED", "ECONNRESET"];

export async function dialLocal(paths: DataPaths): Promise<Wire> {
  try {
    assertOwnSocketFolder(paths);
    const socket = connect(paths.socket);
    await once(socket, "connect");
    return socketWire(socket);
  } catch (cause) {
    if (cause instanceof Error && "code" in cause && ABSENT_CODES.includes(cause.code)) {
      throw new HostNotRunning({ cause });
    }
    throw cause;
  }
}
