import Noise from "noise-handshake";
import Cipher from "noise-handshake/cipher.js";
import { expect, test } from "vitest";
import { PROLOGUE } from "./handshake.ts";
import { generateKeyPair } from "./keys.ts";
import { initiate, respond } from "./noise.ts";

function expectConversation(ours, peer) {
  const [sending, receiving] = [new Cipher(peer.tx), new Cipher(peer.rx)];
  for (const text of ["one", "", "three"]) {
    expect(receiving.decrypt(Buffer.from(ours.outgoing.encrypt(Buffer.from(text)))).toString()).toBe(text);
    expect(Buffer.from(ours.incoming.decrypt(sending.encrypt(Buffer.from(text)))).toString()).toBe(text);
  }
}

test("initiates to noise-handshake", () => {
  const keys = generateKeyPair();
  const peer = new Noise("IK", false);
  peer.initialise(Buffer.from(PROLOGUE));
  const handshake = initiate(PROLOGUE, keys, peer.s.publicKey.toString("base64url"));
  peer.recv(Buffer.from(handshake.message));
  expect(peer.rs.toString("base64url")).toBe(keys.publicKey);
  expectConversation(handshake.finish(peer.send()), peer);
});

test("responds to noise-handshake", () => {
  const keys = generateKeyPair();
  const peer = new Noise("IK", true);
  peer.initialise(Buffer.from(PROLOGUE), Buffer.from(keys.publicKey, "base64url"));
  const handshake = respond(PROLOGUE, keys, peer.send());
  expect(handshake.initiatorKey).toBe(peer.s.publicKey.toString("base64url"));
  const { reply, transport } = handshake.finish();
  peer.recv(Buffer.from(reply));
  expectConversation(transport, peer);
});

test("only the holder of the responder's secret key can take part", () => {
  const host = generateKeyPair();
  const { message } = initiate(PROLOGUE, generateKeyPair(), host.publicKey);
  expect(() => respond(PROLOGUE, { ...host, secretKey: generateKeyPair().secretKey }, message)).toThrow(/authenticate/);
});
