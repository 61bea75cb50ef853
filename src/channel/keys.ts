import { primitives } from "#primitives";
import { toBase64Url } from "./base64url.ts";

/** The X25519 keys are in base64url, so that a device can keep them as JSON. */
export type KeyPair = { publicKey: string; secretKey: string };

export const KEY_BYTES = 32;

const BASE_POINT = new Uint8Array(KEY_BYTES).fill(9, 0, 1);

export function generateKeyPair(): KeyPair {
  return keyPairOf(randomSecretKey());
}

export function keyPairOf(secretKey: Uint8Array): KeyPair {
  return { publicKey: toBase64Url(publicKeyOf(secretKey)), secretKey: toBase64Url(secretKey) };
}

export function randomSecretKey(): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(KEY_BYTES));
}

export function publicKeyOf(secretKey: Uint8Array): Uint8Array {
  return primitives.sharedSecret(secretKey, BASE_POINT);
}
