// A channel opens in four messages:
//   device → host   the host's route, a stamp, and Noise's first message
//   host → device   Noise's reply
//   device → host   a DeviceHello, encrypted
//   host → device   a HostReply, encrypted
// A device's first requests follow its hello at once, and a host that refuses it never reads them.
// The host acts only on the hello, which nobody can replay, so a lost or copied frame spends no link.
import { equalBytes } from "@noble/ciphers/utils.js";
import { blake2b } from "@noble/hashes/blake2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { fromBase64Url } from "./base64url.ts";
import type { Frames } from "./frames.ts";
import type { Transport } from "./noise.ts";

export const PROLOGUE = utf8ToBytes("reins channel 1");
export const DEVICE_NAME_CHARS = 100;

export type DeviceHello = { name: string; secret?: string };
export type HostReply = { refusal?: string };

export const ROUTE_BYTES = 16;
const STAMP_BYTES = 16;

/** Returns a host's address at a relay. It does not reveal the key, which a stamp needs. */
export function routeOf(hostKey: string): Uint8Array {
  return blake2b(utf8ToBytes(`reins route 1 ${hostKey}`), { dkLen: ROUTE_BYTES });
}

/** Shows that the sender knows the host's public key, so that a stranger costs the host a hash and no curve work. */
export function stamp(message: Uint8Array, hostKey: string): Uint8Array {
  return concatBytes(routeOf(hostKey), blake2b(message, { key: fromBase64Url(hostKey), dkLen: STAMP_BYTES }), message);
}

export function unstamp(frame: Uint8Array, hostKey: string): Uint8Array {
  const message = frame.subarray(ROUTE_BYTES + STAMP_BYTES);
  if (!equalBytes(frame, stamp(message, hostKey))) throw new Error("The handshake is not meant for this host.");
  return message;
}

export function sendEncrypted(frames: Frames, transport: Transport, value: DeviceHello | HostReply): void {
  frames.send(transport.outgoing.encrypt(utf8ToBytes(JSON.stringify(value))));
}

export async function receiveEncrypted(frames: Frames, transport: Transport): Promise<Record<string, unknown>> {
  return { ...JSON.parse(new TextDecoder().decode(transport.incoming.decrypt(await frames.next()))) };
}
