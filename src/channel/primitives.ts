// A browser uses this cryptography. Under Node, `#primitives` resolves to primitives.node.ts.
import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { x25519 } from "@noble/curves/ed25519.js";
import { blake2b } from "@noble/hashes/blake2.js";
import { hkdf } from "@noble/hashes/hkdf.js";

export type Primitives = {
  /** Computes X25519, and throws on a public key of low order. */
  sharedSecret(secretKey: Uint8Array, publicKey: Uint8Array): Uint8Array;
  /** Computes a BLAKE2b hash of 64 bytes. */
  hash(data: Uint8Array): Uint8Array;
  /** Computes HKDF over that hash, with no context. */
  derive(secret: Uint8Array, salt: Uint8Array, length: number): Uint8Array;
  /** Encrypts with ChaCha20-Poly1305, and puts the tag at the end. */
  encrypt(key: Uint8Array, nonce: Uint8Array, plaintext: Uint8Array, associated?: Uint8Array): Uint8Array;
  /** Throws unless the tag is right. */
  decrypt(key: Uint8Array, nonce: Uint8Array, ciphertext: Uint8Array, associated?: Uint8Array): Uint8Array;
};

export const primitives: Primitives = {
  sharedSecret: x25519.getSharedSecret,
  hash: blake2b,
  derive: (secret, salt, length) => hkdf(blake2b, secret, salt, undefined, length),
  encrypt: (key, nonce, plaintext, associated) => chacha20poly1305(key, nonce, associated).encrypt(plaintext),
  decrypt: (key, nonce, ciphertext, associated) => chacha20poly1305(key, nonce, associated).decrypt(ciphertext),
};
