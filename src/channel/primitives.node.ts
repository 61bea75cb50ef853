// Node's own cryptography has nothing to load or warm up, and is several times faster than JavaScript's.
import {
  createCipheriv,
  createDecipheriv,
  createHash,
  createPrivateKey,
  createPublicKey,
  diffieHellman,
  hkdfSync,
  // biome-ignore lint/correctness/noNodejsModules: a browser gets primitives.ts instead.
} from "node:crypto";
import type { Primitives } from "./primitives.ts";

const CIPHER = "chacha20-poly1305";
const HASH = "blake2b512";
const TAG_BYTES = 16;
/** Node takes no bare secret key, so this makes PKCS #8 of it (RFC 8410). */
const SECRET_KEY_HEADER = Buffer.from("302e020100300506032b656e04220420", "hex");

export const primitives: Primitives = {
  sharedSecret(secretKey, publicKey) {
    const x = Buffer.from(publicKey).toString("base64url");
    return diffieHellman({
      privateKey: createPrivateKey({
        format: "der",
        type: "pkcs8",
        key: Buffer.concat([SECRET_KEY_HEADER, secretKey]),
      }),
      publicKey: createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "X25519", x } }),
    });
  },
  hash: (data) => createHash(HASH).update(data).digest(),
  derive: (secret, salt, length) => new Uint8Array(hkdfSync(HASH, secret, salt, "", length)),
  encrypt(key, nonce, plaintext, associated) {
    const cipher = createCipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
    if (associated) cipher.setAAD(associated, { plaintextLength: plaintext.length });
    // A Buffer from Node's pool would keep its neighbours in memory while it waits for a slow reader.
    const sealed = new Uint8Array(plaintext.length + TAG_BYTES);
    sealed.set(cipher.update(plaintext));
    // A stream cipher holds nothing back.
    cipher.final();
    sealed.set(cipher.getAuthTag(), plaintext.length);
    return sealed;
  },
  decrypt(key, nonce, ciphertext, associated) {
    const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
    const body = ciphertext.subarray(0, -TAG_BYTES);
    decipher.setAuthTag(ciphertext.subarray(-TAG_BYTES));
    if (associated) decipher.setAAD(associated, { plaintextLength: body.length });
    const plaintext = decipher.update(body);
    // This checks the tag.
    decipher.final();
    return plaintext;
  },
};
