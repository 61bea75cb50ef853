import { LIMITS } from "../protocol/limits.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { Wire } from "../protocol/wire.ts";
import { channelWire } from "./channel-wire.ts";
import { Frames, type WebSocketLike } from "./frames.ts";
import { DEVICE_NAME_CHARS, PROLOGUE, receiveEncrypted, sendEncrypted, stamp } from "./handshake.ts";
import { HANG_UP } from "./hang-ups.ts";
import type { KeyPair } from "./keys.ts";
import { initiate } from "./noise.ts";

export type DialOptions = {
  /** The URL comes from a pairing link. A host and a relay are dialled alike, since the first frame names the host. */
  url: string;
  hostKey: string;
  deviceKeys: KeyPair;
  deviceName: string;
  /** The secret comes from a pairing link. A device that is already paired needs none. */
  secret?: string;
};

/** Only the authenticated host can cause a `Refusal`. Any other failure is worth another try. */
export async function dialChannel(
  { url, hostKey, deviceKeys, deviceName, secret }: DialOptions,
  Socket: new (url: string) => WebSocketLike = WebSocket,
): Promise<Wire> {
  const address = new URL("/channel", url.replace(/^http/, "ws"));
  const socket = new Socket(address.href);
  let failure = `Can't reach the host at ${address.host}.`;
  socket.addEventListener("close", ({ code }) => {
    failure = relayFailure(code, address.host) ?? failure;
  });
  const frames = new Frames(socket);
  const deadline = setTimeout(() => frames.close(), 2 * LIMITS.handshakeMs);
  try {
    const handshake = initiate(PROLOGUE, deviceKeys, hostKey);
    socket.addEventListener("open", () => {
      failure = "The host did not complete the handshake. If its data folder was replaced, open a new pairing link.";
      frames.send(stamp(handshake.message, hostKey));
    });
    const transport = handshake.finish(await frames.next());
    sendEncrypted(frames, transport, { name: deviceName.slice(0, DEVICE_NAME_CHARS), secret });
    const { refusal } = await receiveEncrypted(frames, transport);
    if (typeof refusal === "string") throw new Refusal("forbidden", refusal);
    return channelWire(frames, transport);
  } catch (cause) {
    frames.close();
    throw cause instanceof Refusal ? cause : new Error(failure, { cause });
  } finally {
    clearTimeout(deadline);
  }
}

function relayFailure(code: number, relay: string): string | undefined {
  if (code === HANG_UP.hostAway) return `The host is not connected to the relay at ${relay}. It may be off or asleep.`;
  if (code === HANG_UP.tooSlow) return `The host does not answer the relay at ${relay}. It may be asleep.`;
  if (code === HANG_UP.busy || code === HANG_UP.draining) return `The relay at ${relay} is taking no connections now.`;
  return undefined;
}
