import type { JSONRPCError, JSONRPCResponse } from "json-rpc-2.0";
// The package's own entry would bring its server into the app.
import { JSONRPCClient } from "json-rpc-2.0/dist/client.js";
import { LIMITS } from "../protocol/limits.ts";
import type { MethodName, Notifications, Params, Result } from "../protocol/methods.ts";
import type { Multiplexer } from "../protocol/multiplexer.ts";
import { REFUSAL_CODE, Refusal } from "../protocol/refusal.ts";
import type { Stream } from "../protocol/stream.ts";
import type { Wire } from "../protocol/wire.ts";
import type { HostClock } from "./host-clock.ts";

/** A call failed for want of a connection. */
export class Disconnected extends Error {
  override readonly name = "Disconnected";

  constructor(message = "The connection to the host was lost.", options?: ErrorOptions) {
    super(message, options);
  }
}

/** The connection ended after the command was sent, so it may or may not have been carried out. */
export class Unanswered extends Disconnected {}

export type Call = <Name extends MethodName>(method: Name, params: Params<Name>) => Promise<Result<Name>>;

/** These methods open a stream. */
export type StreamMethod = { [Name in MethodName]: Params<Name> extends { stream: number } ? Name : never }[MethodName];

export type Open = <Name extends StreamMethod>(
  method: Name,
  params: Omit<Params<Name>, "stream">,
) => Promise<{ result: Result<Name>; stream: Stream }>;

export type Notification = {
  [Name in keyof Notifications]: { method: Name; params: Notifications[Name] };
}[keyof Notifications];

/** The library gives this code to the requests that are pending at the close. The host never sends it. */
const UNANSWERED_CODE = 0;
const TICK_MS = 1_000;
const PING_AT_TICK = 2;
const GIVE_UP_AT_TICK = 6;

/** A session speaks JSON-RPC over one wire, from its opening to its end. */
export class Session {
  readonly ended: Promise<void>;
  readonly #wire: Wire;
  readonly #clock: HostClock;
  readonly #rpc: JSONRPCClient;
  #open = true;
  #lastId = 0;
  #streams: Multiplexer | undefined;
  #markEnded = () => {};
  #heartbeat: ReturnType<typeof setInterval> | undefined;
  /** Silence is counted in ticks, so that the time a tab spends suspended does not count. */
  #silentTicks = 0;

  constructor(wire: Wire, clock: HostClock, notify: (notification: Notification) => void) {
    this.#clock = clock;
    this.#wire = wire;
    this.#rpc = new JSONRPCClient((request) => wire.send(JSON.stringify(request)));
    this.ended = new Promise((resolve) => {
      this.#markEnded = resolve;
    });
    wire.listen({
      message: (text) => this.#receive(text, notify),
      packet: (packet) => {
        this.#silentTicks = 0;
        this.#streams?.receive(packet);
      },
      progress: () => {
        this.#silentTicks = 0;
      },
      closed: () => this.close(),
    });
  }

  readonly call: Call = async (method, params) => {
    if (!this.#open) throw new Disconnected();
    const request = { jsonrpc: "2.0", id: ++this.#lastId, method, params } as const;
    // The host would hang up on it without a word.
    if (new TextEncoder().encode(JSON.stringify(request)).length > LIMITS.messageBytes) {
      throw new Refusal("limit", `The message is over the limit of ${LIMITS.messageBytes / 1e6} MB.`);
    }
    const response = await this.#rpc.requestAdvanced(request);
    if (response.error) throw errorFrom(response.error);
    return response.result;
  };

  readonly open: Open = async (method, params) => {
    const { Multiplexer } = await import("../protocol/multiplexer.ts");
    if (!this.#open) throw new Disconnected();
    this.#streams ??= new Multiplexer(this.#wire);
    const id = ++this.#lastId;
    // This end is made first, as data may come ahead of the reply.
    const stream = this.#streams.open(id);
    try {
      return { result: await this.call(method, { ...params, stream: id } as Params<typeof method>), stream };
    } catch (error) {
      stream.close();
      throw error;
    }
  };

  /** Ends the session if the host falls silent. */
  startHeartbeat(): void {
    if (!this.#open) return;
    this.#heartbeat = setInterval(() => {
      this.#silentTicks++;
      if (this.#silentTicks === PING_AT_TICK) this.probe();
      else if (this.#silentTicks >= GIVE_UP_AT_TICK) this.close();
    }, TICK_MS);
  }

  probe(): void {
    this.#silentTicks = Math.max(this.#silentTicks, PING_AT_TICK);
    // Any reply is a sign of life, and the heartbeat deals with none.
    void this.readClock();
  }

  readClock(): Promise<void> {
    return this.#clock.read(() => this.call("host/ping", {}));
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    clearInterval(this.#heartbeat);
    this.#wire.close();
    this.#markEnded();
    this.#streams?.close(new Disconnected());
    this.#rpc.rejectAllPendingRequests("The connection ended.");
  }

  #receive(text: string, notify: (notification: Notification) => void): void {
    if (!this.#open) return;
    this.#silentTicks = 0;
    const messages = parseMessages(text);
    if (!messages) this.close();
    for (const message of messages ?? []) {
      if (!this.#open) return;
      if ("method" in message) notify(message);
      else this.#rpc.receive(message);
    }
  }
}

function errorFrom({ code, message, data }: JSONRPCError): Error {
  if (code === REFUSAL_CODE) return new Refusal(data?.reason ?? "unavailable", message);
  return code === UNANSWERED_CODE ? new Unanswered() : new Error(message);
}

/** Parses one message or a batch. The host is authenticated and speaks this wire version, so its JSON is trusted. */
function parseMessages(text: string): (Notification | JSONRPCResponse)[] | undefined {
  try {
    const messages = [JSON.parse(text)].flat();
    return messages.every((message) => message?.jsonrpc === "2.0") ? messages : undefined;
  } catch {
    return undefined;
  }
}
