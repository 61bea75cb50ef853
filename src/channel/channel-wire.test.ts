import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { channelWire } from "./channel-wire.ts";
import { FRAME_BYTES, Frames } from "./frames.ts";
import { PROLOGUE } from "./handshake.ts";
import { generateKeyPair } from "./keys.ts";
import { initiate, respond } from "./noise.ts";

/** Builds one end of a channel, whose frames the test carries by hand. */
function end(transport, limit?) {
  const sent = [];
  const heard = { messages: [], progress: 0, closed: 0 };
  const socket = Object.assign(new EventTarget(), { send: (frame) => sent.push(frame), close() {} });
  const wire = channelWire(new Frames(socket), transport, limit);
  wire.listen({
    message: (message) => heard.messages.push(message),
    progress: () => heard.progress++,
    closed: () => heard.closed++,
  });
  const receive = (frames) => {
    for (const frame of frames) socket.dispatchEvent(new MessageEvent("message", { data: frame.buffer }));
  };
  return { socket, wire, sent, heard, receive };
}

function ends(limit?) {
  const hostKeys = generateKeyPair();
  const handshake = initiate(PROLOGUE, generateKeyPair(), hostKeys.publicKey);
  const { reply, transport } = respond(PROLOGUE, hostKeys, handshake.message).finish();
  return { device: end(handshake.finish(reply)), host: end(transport, limit) };
}

test("messages of any length arrive whole, even when a character does not fit in its frame", () => {
  const { device, host } = ends();
  const messages = ["", "語🙂".repeat(30_000), ...[-18, -17, -16].map((edge) => "x".repeat(FRAME_BYTES + edge))];
  for (const message of messages) device.wire.send(message);
  host.receive(device.sent);
  expect(host.heard.messages).toEqual(messages);
});

test("both ends see a long message progress", () => {
  const { device, host } = ends();
  device.wire.send("x".repeat(10 * FRAME_BYTES));
  host.receive(device.sent.slice(0, 4));
  device.receive(host.sent);
  for (const { heard } of [host, device]) expect(heard).toEqual({ messages: [], progress: 4, closed: 0 });
});

test("nothing is sent once the other end has begun to close", () => {
  const { device } = ends();
  device.socket.readyState = WebSocket.CLOSING;
  device.wire.send("late");
  expect(device.sent).toEqual([]);
});

test.each([
  ["altered", ([a, b, c]) => [a, b.with(0, b[0] ^ 1), c]],
  ["cut short", ([a, b, c]) => [a, b.slice(0, 3), c]],
  ["replayed", ([a, b]) => [a, a, b]],
  ["reordered", ([a, b, c]) => [a, c, b]],
])("a frame that is %s closes the wire", (_, tamper) => {
  const { device, host } = ends();
  for (const message of ["a", "b", "c"]) device.wire.send(message);
  host.receive(tamper(device.sent));
  expect(host.heard).toMatchObject({ messages: ["a"], closed: 1 });
});

test("the limit applies to each message, and closes the wire before a longer one ends", () => {
  const { device, host } = ends(40_000);
  for (const length of [40_000, 40_000, 100_000]) device.wire.send("x".repeat(length));
  host.receive(device.sent.slice(0, -1));
  expect([host.heard.messages.length, host.heard.closed]).toEqual([2, 1]);
});
