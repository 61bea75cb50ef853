// A host that is reached through a relay keeps one socket open at /host, which carries JSON:
//   relay → host   challenge    a public key and a nonce
//   host → relay   register     its public key, and proofs that it holds the secret key and the token
//   relay → host   registered
//   relay → host   call         a device's first frame
//   host → relay   decline      unless it answers
// It answers a call on a new socket at /answer, which the relay joins to the device's.
import { blake2b } from "@noble/hashes/blake2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { z } from "zod";
import { toBase64Url } from "./base64url.ts";

/** A call's id is its only key, so it travels in a header, which proxies do not log as they do a path. */
export const CALL_HEADER = "authorization";

const key = z.string().regex(/^[\w-]{43}$/);

/** A call's id is the id of the node that holds the device's socket, followed by a secret. */
export const callId = z.string().regex(/^[0-9a-f]{48}$/);

export const toHost = z.discriminatedUnion("type", [
  z.object({ type: z.literal("challenge"), key, nonce: key }),
  z.object({ type: z.literal("registered") }),
  z.object({ type: z.literal("call"), call: callId, opening: z.base64url() }),
]);

export const toRelay = z.discriminatedUnion("type", [
  z.object({ type: z.literal("register"), hostKey: key, keyProof: key, tokenProof: key.optional() }),
  z.object({ type: z.literal("decline"), call: callId }),
]);

export type ToHost = z.infer<typeof toHost>;
export type ToRelay = z.infer<typeof toRelay>;

export function readMessage<Message>(schema: z.ZodType<Message>, text: string): Message | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** `shared` is X25519 of the host's key and the relay's. The label keeps the result useless in a Noise handshake. */
export function keyProof(shared: Uint8Array, nonce: string): string {
  return toBase64Url(blake2b(utf8ToBytes(`reins relay key 1 ${nonce}`), { key: shared, dkLen: 32 }));
}

/** The token itself never travels. */
export function tokenProof(token: string, nonce: string, hostKey: string): string {
  const message = utf8ToBytes(`reins relay token 1 ${nonce} ${hostKey}`);
  return toBase64Url(blake2b(message, { key: blake2b(utf8ToBytes(token)), dkLen: 32 }));
}
