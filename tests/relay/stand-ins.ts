// These stand-ins for a host and a device speak to a relay frame by frame, with no channel inside. The benchmark uses
// them too.
import { createPublicKey, diffieHellman, generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { WebSocket } from "ws";
import { routeOf } from "../../src/channel/handshake.ts";
import { keyProof, tokenProof } from "../../src/channel/registration.ts";

export function socketTo(relay: string, path: string, options = {}) {
  return new WebSocket(relay.replace("http", "ws") + path, options).on("error", () => {});
}

export const closeCode = (socket: WebSocket) => new Promise((resolve) => socket.once("close", resolve));

export function identity() {
  const { privateKey, publicKey } = generateKeyPairSync("x25519");
  return { privateKey, hostKey: publicKey.export({ type: "spki", format: "der" }).subarray(-32).toString("base64url") };
}

/** `refused` is the close code, if the relay said no. `edit` may change the registration. */
export async function register(
  relay: string,
  { privateKey, hostKey } = identity(),
  { token = "", edit = (m) => m } = {},
) {
  const socket = socketTo(relay, "/host");
  const closed = closeCode(socket);
  const { key, nonce } = JSON.parse((await once(socket, "message"))[0]);
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "X25519", x: key } });
  const registration = {
    type: "register",
    hostKey,
    keyProof: keyProof(diffieHellman({ privateKey, publicKey }), nonce),
    tokenProof: token ? tokenProof(token, nonce, hostKey) : undefined,
  };
  socket.send(JSON.stringify(edit(registration)));
  const refused = await Promise.race([closed, once(socket, "message").then(() => undefined)]);
  return { socket, hostKey, closed, refused, registration };
}

export async function ring(relay: string, hostKey: string, options = {}) {
  const device = socketTo(relay, "/channel", options);
  await once(device, "open");
  device.send(Buffer.concat([routeOf(hostKey), Buffer.from("opening")]));
  return device;
}

export function answer(relay: string, call: string) {
  return socketTo(relay, "/answer", { headers: { authorization: `Bearer ${call}` } });
}

/** Returns both ends of a joined call. */
export async function call(host: { socket: WebSocket; hostKey: string }, deviceAt: string, answerAt = deviceAt) {
  const [[rung], device] = await Promise.all([once(host.socket, "message"), ring(deviceAt, host.hostKey)]);
  const id = JSON.parse(rung).call;
  const answered = answer(answerAt, id);
  await once(answered, "open");
  answered.send(Buffer.from("reply"));
  await once(device, "message");
  return { id, device, answered };
}

export async function metricsOf(relay: string): Promise<Record<string, number>> {
  const lines = (await (await fetch(`${relay}/metrics`)).text()).trim().split("\n");
  const samples = lines.filter((line) => !line.startsWith("#")).map((line) => line.split(" "));
  return Object.fromEntries(samples.map(([name, value]) => [name.replace("reins_relay_", ""), Number(value)]));
}
