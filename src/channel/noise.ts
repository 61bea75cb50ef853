// This file implements Noise_IK_25519_ChaChaPoly_BLAKE2b. The names follow the Noise specification.
//   <- s
//   ...
//   -> e, es, s, ss
//   <- e, ee, se
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { primitives } from "#primitives";
import { fromBase64Url, toBase64Url } from "./base64url.ts";
import { KEY_BYTES, type KeyPair, publicKeyOf, randomSecretKey } from "./keys.ts";

const PROTOCOL_NAME = "Noise_IK_25519_ChaChaPoly_BLAKE2b";
const HASH_BYTES = 64;
const TAG_BYTES = 16;
const EMPTY = new Uint8Array();

const { sharedSecret: dh, hash, derive, encrypt, decrypt } = primitives;

function ephemeralKeys() {
  const secretKey = randomSecretKey();
  return { secretKey, publicKey: publicKeyOf(secretKey) };
}

/** Encrypts one direction. Its counter is the nonce, so a frame decrypts only once and only in order. */
class CipherState {
  readonly #key: Uint8Array;
  readonly #nonce = new DataView(new ArrayBuffer(12));
  #counter = 0n;

  constructor(keyMaterial: Uint8Array) {
    this.#key = keyMaterial.slice(0, KEY_BYTES);
  }

  encrypt(plaintext: Uint8Array, associated?: Uint8Array): Uint8Array {
    return encrypt(this.#key, this.#nextNonce(), plaintext, associated);
  }

  decrypt(ciphertext: Uint8Array, associated?: Uint8Array): Uint8Array {
    return decrypt(this.#key, this.#nextNonce(), ciphertext, associated);
  }

  #nextNonce(): Uint8Array {
    this.#nonce.setBigUint64(4, this.#counter++, true);
    return new Uint8Array(this.#nonce.buffer);
  }
}

export type Transport = { outgoing: CipherState; incoming: CipherState };

class SymmetricState {
  #hash: Uint8Array = new Uint8Array(HASH_BYTES);
  #chainingKey: Uint8Array;

  constructor(prologue: Uint8Array, responderKey: Uint8Array) {
    this.#hash.set(utf8ToBytes(PROTOCOL_NAME));
    this.#chainingKey = this.#hash;
    this.mixHash(prologue);
    this.mixHash(responderKey);
  }

  mixHash(data: Uint8Array): void {
    this.#hash = hash(concatBytes(this.#hash, data));
  }

  mixKey(secret: Uint8Array): CipherState {
    const [chainingKey, key] = this.#derive(secret);
    this.#chainingKey = chainingKey;
    return new CipherState(key);
  }

  encryptAndHash(cipher: CipherState, plaintext: Uint8Array): Uint8Array {
    const ciphertext = cipher.encrypt(plaintext, this.#hash);
    this.mixHash(ciphertext);
    return ciphertext;
  }

  decryptAndHash(cipher: CipherState, ciphertext: Uint8Array): Uint8Array {
    const plaintext = cipher.decrypt(ciphertext, this.#hash);
    this.mixHash(ciphertext);
    return plaintext;
  }

  /** Returns the initiator's sending cipher, then the responder's. */
  split(): [CipherState, CipherState] {
    const [first, second] = this.#derive(EMPTY);
    return [new CipherState(first), new CipherState(second)];
  }

  #derive(secret: Uint8Array): [Uint8Array, Uint8Array] {
    const output = derive(secret, this.#chainingKey, 2 * HASH_BYTES);
    return [output.subarray(0, HASH_BYTES), output.subarray(HASH_BYTES)];
  }
}

/** Writes the first message. `finish` reads the reply, and throws unless it comes from the holder of `responderKey`. */
export function initiate(prologue: Uint8Array, keys: KeyPair, responderKey: string) {
  const s = fromBase64Url(keys.secretKey);
  const rs = fromBase64Url(responderKey);
  const e = ephemeralKeys();
  const state = new SymmetricState(prologue, rs);
  state.mixHash(e.publicKey);
  const identity = state.encryptAndHash(state.mixKey(dh(e.secretKey, rs)), fromBase64Url(keys.publicKey));
  const payload = state.encryptAndHash(state.mixKey(dh(s, rs)), EMPTY);
  return {
    message: concatBytes(e.publicKey, identity, payload),
    finish(reply: Uint8Array): Transport {
      const re = reply.subarray(0, KEY_BYTES);
      state.mixHash(re);
      state.mixKey(dh(e.secretKey, re));
      state.decryptAndHash(state.mixKey(dh(s, re)), reply.subarray(KEY_BYTES));
      const [outgoing, incoming] = state.split();
      return { outgoing, incoming };
    },
  };
}

/** Reads the first message, or throws. It may be a replay: only a transport frame proves that its author is there. */
export function respond(prologue: Uint8Array, keys: KeyPair, message: Uint8Array) {
  const s = fromBase64Url(keys.secretKey);
  const re = message.subarray(0, KEY_BYTES);
  const payloadStart = 2 * KEY_BYTES + TAG_BYTES;
  const state = new SymmetricState(prologue, fromBase64Url(keys.publicKey));
  state.mixHash(re);
  const rs = state.decryptAndHash(state.mixKey(dh(s, re)), message.subarray(KEY_BYTES, payloadStart));
  state.decryptAndHash(state.mixKey(dh(s, rs)), message.subarray(payloadStart));
  return {
    initiatorKey: toBase64Url(rs),
    finish(): { reply: Uint8Array; transport: Transport } {
      const e = ephemeralKeys();
      state.mixHash(e.publicKey);
      state.mixKey(dh(e.secretKey, re));
      const payload = state.encryptAndHash(state.mixKey(dh(e.secretKey, rs)), EMPTY);
      const [incoming, outgoing] = state.split();
      return { reply: concatBytes(e.publicKey, payload), transport: { outgoing, incoming } };
    },
  };
}
