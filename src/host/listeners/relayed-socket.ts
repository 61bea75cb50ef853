import { WebSocket } from "ws";
import { FRAME_BYTES, type WebSocketLike } from "../../channel/frames.ts";
import { CALL_HEADER } from "../../channel/registration.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { proxyFor } from "../../system/proxy.ts";
import { endWhenSilent } from "./heartbeat.ts";

export const RELAY_SOCKET = {
  maxPayload: FRAME_BYTES,
  perMessageDeflate: false,
  handshakeTimeout: 2 * LIMITS.handshakeMs,
  closeTimeout: 1_000,
};

export function dialRelay(relay: string, path: string, headers?: Record<string, string>): WebSocket {
  return new WebSocket(new URL(path, relay.replace(/^http/, "ws")), {
    ...RELAY_SOCKET,
    headers,
    agent: proxyFor(relay),
  });
}

/**
 * This presents a device's call as a socket. The host dials back only when it has something to say, so a first frame that the
 * handshake turns down costs no connection.
 */
export class RelayedSocket implements WebSocketLike {
  binaryType = "arraybuffer";
  readonly #events = new EventTarget();
  readonly #call: { relay: string; id: string; decline(): void };
  readonly #unsent: Uint8Array[] = [];
  #socket: WebSocket | undefined;
  #meter: ((bytes: number) => void) | undefined;
  #closed = false;

  constructor(call: { relay: string; id: string; opening: Uint8Array; decline(): void }) {
    this.#call = call;
    queueMicrotask(() => this.#receive(new Uint8Array(call.opening).buffer));
  }

  get bufferedAmount(): number {
    return this.#socket?.bufferedAmount ?? 0;
  }

  addEventListener(type: string, listener: (event: never) => void): void {
    this.#events.addEventListener(type, listener as (event: Event) => void);
  }

  /** This is called with the size of each frame that arrives. */
  meter(listener: (bytes: number) => void): void {
    this.#meter = listener;
  }

  send(frame: Uint8Array): void {
    if (this.#closed) return;
    this.#socket ??= this.#dial();
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#unsent.push(frame);
    else this.#socket.send(frame);
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    if (this.#socket) this.#socket.close();
    else this.#call.decline();
    this.#events.dispatchEvent(new Event("close"));
  }

  terminate(): void {
    this.#socket?.terminate();
    this.close();
  }

  #dial(): WebSocket {
    const headers = { [CALL_HEADER]: `Bearer ${this.#call.id}` };
    const socket = dialRelay(this.#call.relay, "/answer", headers);
    socket.binaryType = "arraybuffer";
    socket.on("open", () => {
      endWhenSilent(socket);
      for (const frame of this.#unsent.splice(0)) socket.send(frame);
    });
    socket.on("message", (data) => (data instanceof ArrayBuffer ? this.#receive(data) : this.terminate()));
    socket.on("error", () => this.close()).on("close", () => this.close());
    return socket;
  }

  #receive(data: ArrayBuffer): void {
    this.#meter?.(data.byteLength);
    if (!this.#closed) this.#events.dispatchEvent(new MessageEvent("message", { data }));
  }
}
