import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import type { Logger } from "pino";
import { type WebSocket, WebSocketServer } from "ws";
import { answerChannel } from "../../channel/answer.ts";
import { FRAME_BYTES, type WebSocketLike } from "../../channel/frames.ts";
import type { KeyPair } from "../../channel/keys.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { Actor } from "../../protocol/request.ts";
import type { Wire } from "../../protocol/wire.ts";
import { corkForTick } from "../../system/cork.ts";
import { endWhenSilent } from "./heartbeat.ts";
import type { Pairing } from "./pairing.ts";
import type { RelayedSocket } from "./relayed-socket.ts";

export type ChannelListenerOptions = {
  hostKeys: KeyPair;
  pairing: Pairing;
  accept(wire: Wire, actor: Actor): void;
  log: Logger;
};

type Socket = WebSocketLike & { terminate(): void };

const PENDING_HANDSHAKES = 256;

const SERVER_OPTIONS = { noServer: true, maxPayload: FRAME_BYTES, closeTimeout: 1_000 };

/** Turns WebSocket upgrades and relayed calls into the wires of paired devices. */
export class ChannelListener {
  readonly #options: ChannelListenerOptions;
  readonly #server = new WebSocketServer(SERVER_OPTIONS);
  /** This counts the bytes that each unfinished handshake has sent. */
  readonly #pending = new Map<Socket, number>();
  readonly #relayed = new Set<Socket>();

  constructor(options: ChannelListenerOptions) {
    this.#options = options;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    this.#server.handleUpgrade(request, stream, head, (socket) => {
      endWhenSilent(socket);
      batchLongFrames(socket, stream);
      stream.on("data", (chunk: Buffer) => this.#meter(socket, chunk.length));
      void this.#answer(socket);
    });
  }

  answerRelayed(socket: RelayedSocket): void {
    this.#relayed.add(socket);
    socket.addEventListener("close", () => this.#relayed.delete(socket));
    socket.meter((bytes) => this.#meter(socket, bytes));
    void this.#answer(socket);
  }

  close(): Promise<void> {
    for (const socket of [...this.#server.clients, ...this.#relayed]) socket.close();
    return new Promise((resolve) => this.#server.close(() => resolve()));
  }

  #meter(socket: Socket, bytes: number): void {
    const received = this.#pending.get(socket);
    if (received === undefined) return;
    if (received + bytes > LIMITS.handshakeBytes) socket.terminate();
    else this.#pending.set(socket, received + bytes);
  }

  async #answer(socket: Socket): Promise<void> {
    const { hostKeys, pairing, accept, log } = this.#options;
    // The oldest handshake is dropped to make room. Turning the newest away would let idle sockets lock paired devices out.
    const [oldest] = this.#pending.keys();
    if (this.#pending.size >= PENDING_HANDSHAKES) oldest?.terminate();
    this.#pending.set(socket, 0);

    const admitted = await answerChannel(socket, hostKeys, pairing).catch(() => undefined);
    this.#pending.delete(socket);
    if (!admitted) return log.debug("a channel handshake failed");
    const { wire, device } = admitted;
    accept(wire, { kind: "device", name: device.name, deviceId: device.id });
  }
}

/** A long frame is likely to have more behind it. A short one, such as a keystroke's echo, waits for nothing. */
function batchLongFrames(socket: WebSocket, stream: Duplex): void {
  const send = socket.send.bind(socket);
  socket.send = (frame: Uint8Array) => {
    if (frame.length > FRAME_BYTES / 2) corkForTick(stream);
    send(frame);
  };
}
