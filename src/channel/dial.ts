import { LIMITS } from "../protocol/limits.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { Wire } from "../protocol/wire.ts";
import { channelWire } from "./channel-wire.ts";
import { Frames, type WebSocketLike } from "./frames.ts";
import { DEVICE_NAME_CHARS, PROLOGUE, receiveEncrypted, sendEncrypted, stamp } from "./handshake.ts";
import { HANG_UP } from "./hang-ups.ts";
import type { KeyPair } from "./keys.ts";
import { initiate, type Transport } from "./noise.ts";

export type DialOptions = {
  /** The URL comes from a pairing link. A host and a relay are dialled alike, since the first frame names the host. */
  url: string;
  hostKey: string;
  deviceKeys: KeyPair;
  deviceName: string;
  /** The secret comes from a pairing link. A device that is already paired needs none. */
  secret?: string;
  /** This socket to that URL was opened ahead of time. It is used unless it has closed since. */
  socket?: WebSocketLike;
};

type SocketClass = new (url: string) => WebSocketLike;

const OPEN = 1;

/** Only the authenticated host can cause a `Refusal`. Any other failure is worth another try. */
export async function dialChannel(options: DialOptions, Socket?: SocketClass): Promise<Wire> {
  const wire = await openChannel(options, Socket);
  await wire.admitted;
  return wire;
}

/** Does the same, but returns a round trip sooner: the host has proved who it is, and has yet to admit the device. */
export async function openChannel(
  { url, hostKey, deviceKeys, deviceName, secret, socket: early }: DialOptions,
  Socket: SocketClass = WebSocket,
): Promise<Wire> {
  const address = new URL("/channel", url.replace(/^http/, "ws"));
  const socket = early && (early.readyState ?? 0) <= OPEN ? early : new Socket(address.href);
  let failure = `Can't reach the host at ${address.host}.`;
  socket.addEventListener("close", ({ code }) => {
    failure = relayFailure(code, address.host) ?? failure;
  });
  const frames = new Frames(socket);
  const deadline = setTimeout(() => frames.close(), 2 * LIMITS.handshakeMs);
  function fail(cause: unknown): never {
    clearTimeout(deadline);
    frames.close();
    throw cause instanceof Refusal ? cause : new Error(failure, { cause });
  }
  async function readReply(transport: Transport): Promise<void> {
    const { refusal } = await receiveEncrypted(frames, transport);
    if (typeof refusal === "string") throw new Refusal("forbidden", refusal);
    clearTimeout(deadline);
  }
  try {
    const handshake = initiate(PROLOGUE, deviceKeys, hostKey);
    const begin = () => {
      failure = "The host did not complete the handshake. If its data folder was replaced, open a new pairing link.";
      frames.send(stamp(handshake.message, hostKey));
    };
    if (socket.readyState === OPEN) begin();
    else socket.addEventListener("open", begin);
    const transport = handshake.finish(await frames.next());
    sendEncrypted(frames, transport, { name: deviceName.slice(0, DEVICE_NAME_CHARS), secret });
    return channelWire(frames, transport, undefined, readReply(transport).catch(fail));
  } catch (cause) {
    fail(cause);
  }
}

function relayFailure(code: number, relay: string): string | undefined {
  if (code === HANG_UP.hostAway) return `The host is not connected to the relay at ${relay}. It may be off or asleep.`;
  if (code === HANG_UP.tooSlow) return `The host does not answer the relay at ${relay}. It may be asleep.`;
  if (code === HANG_UP.busy || code === HANG_UP.draining) return `The relay at ${relay} is taking no connections now.`;
  return undefined;
}
