import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { WebSocket } from "ws";
import { dialChannel } from "../../channel/dial.ts";
import { FRAME_BYTES } from "../../channel/frames.ts";
import { Client, Disconnected } from "../../client/client.ts";
import type { Call } from "../../client/session.ts";
import { whenOnline } from "../../client/when-online.ts";
import type { HostInfo } from "../../protocol/host.ts";
import { METHODS } from "../../protocol/methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Wire } from "../../protocol/wire.ts";
import type { KnownHost } from "./known-hosts.ts";

type Remote = KnownHost & { secret?: string };

/** A command keeps trying this long: `first` for a host that it never reached, and `later` for one that it lost. */
const RETRY_FOR_MS = { first: 2_000, later: 20_000 };

const SOCKET_OPTIONS = { maxPayload: FRAME_BYTES, perMessageDeflate: false, closeTimeout: 1_000 };

class Socket extends WebSocket {
  constructor(url: string) {
    super(url, SOCKET_OPTIONS);
  }
}

export function dialRemote(remote: Remote): Promise<Wire> {
  return dialChannel({ ...remote, deviceName: `Command line on ${hostname()}` }, Socket);
}

/** Does the work across short losses of the connection. */
export async function withRemote<Result>(
  name: string,
  remote: Remote,
  work: (client: Client, host: HostInfo) => Promise<Result>,
): Promise<Result> {
  const client = new Client({ dial: () => dialRemote(remote), reconnect: true });
  let timer: NodeJS.Timeout | undefined;
  let gaveUp: string | undefined;
  const giveUp = () => {
    gaveUp = client.connection.get().reason;
    client.close();
  };
  const unsubscribe = client.connection.subscribe(() => {
    const { status, host } = client.connection.get();
    if (status === "offline") timer ??= setTimeout(giveUp, host ? RETRY_FOR_MS.later : RETRY_FOR_MS.first);
    else {
      clearTimeout(timer);
      timer = undefined;
    }
  });
  try {
    const host = await client.ready();
    return await work(Object.assign(client, { call: withRetries(client, client.call) }), host);
  } catch (error) {
    if (!(error instanceof Disconnected)) throw error;
    const doubt = client.connection.get().host ? " The command may or may not have been carried out." : "";
    throw new Refusal("unavailable", `${name}: ${gaveUp ?? error.message}${doubt}`);
  } finally {
    unsubscribe();
    clearTimeout(timer);
    client.close();
  }
}

/** Retries the calls that are safe to repeat: reads, and commands whose key makes them count once. */
function withRetries(client: Client, call: Call): Call {
  return async (method, params) => {
    const { access, params: schema } = METHODS[method];
    const isKeyed = "key" in schema.shape && !method.startsWith("config/");
    const sent = isKeyed ? { ...params, key: (params as { key?: string }).key ?? randomUUID() } : params;
    if (isKeyed || access === "read") return whenOnline(client, () => call(method, sent));
    await client.ready();
    return call(method, sent);
  };
}
