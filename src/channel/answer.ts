import { LIMITS } from "../protocol/limits.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { Wire } from "../protocol/wire.ts";
import { channelWire } from "./channel-wire.ts";
import { Frames, type WebSocketLike } from "./frames.ts";
import {
  DEVICE_NAME_CHARS,
  type DeviceHello,
  PROLOGUE,
  receiveEncrypted,
  sendEncrypted,
  unstamp,
} from "./handshake.ts";
import type { KeyPair } from "./keys.ts";
import { respond, type Transport } from "./noise.ts";

export interface DeviceAuthorizer<Device> {
  /** Tells whether this key's handshake is worth finishing. Nothing proves yet that the caller holds the key. */
  allowsAttempt(deviceKey: string): boolean;
  /** Throws a `Refusal`, whose message the device is told. */
  admit(deviceKey: string, hello: DeviceHello): Device;
}

/** Answers `dialChannel` on the host. On any failure it closes the socket and rejects. */
export async function answerChannel<Device>(
  socket: WebSocketLike,
  hostKeys: KeyPair,
  authorizer: DeviceAuthorizer<Device>,
): Promise<{ wire: Wire; device: Device }> {
  const frames = new Frames(socket);
  const deadline = setTimeout(() => frames.close(), LIMITS.handshakeMs);
  let transport: Transport | undefined;
  try {
    const handshake = respond(PROLOGUE, hostKeys, unstamp(await frames.next(), hostKeys.publicKey));
    if (!authorizer.allowsAttempt(handshake.initiatorKey)) throw new Error("Too many attempts from unpaired devices.");
    const finished = handshake.finish();
    transport = finished.transport;
    frames.send(finished.reply);
    const device = authorizer.admit(handshake.initiatorKey, readHello(await receiveEncrypted(frames, transport)));
    sendEncrypted(frames, transport, {});
    return { wire: channelWire(frames, transport, LIMITS.messageBytes), device };
  } catch (error) {
    if (transport && error instanceof Refusal) sendEncrypted(frames, transport, { refusal: error.message });
    frames.close();
    throw error;
  } finally {
    clearTimeout(deadline);
  }
}

function readHello({ name, secret }: Record<string, unknown>): DeviceHello {
  // The name ends up in terminals and in the timeline.
  const printable = typeof name === "string" ? name.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ").trim() : "";
  return {
    name: printable.slice(0, DEVICE_NAME_CHARS) || "Unnamed device",
    secret: typeof secret === "string" ? secret : undefined,
  };
}
