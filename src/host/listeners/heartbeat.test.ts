import { EventEmitter } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { endWhenSilent } from "./heartbeat.ts";

afterEach(() => vi.useRealTimers());

function watched() {
  vi.useFakeTimers();
  const socket = Object.assign(new EventEmitter(), { ping: vi.fn(), terminate: vi.fn() });
  endWhenSilent(socket);
  return socket;
}

test("a quiet socket stays while it answers pings, and is ended when it does not", () => {
  const socket = watched();
  socket.ping.mockImplementation(() => setTimeout(() => socket.emit("pong"), 100));
  vi.advanceTimersByTime(300_000);
  expect(socket.terminate).not.toHaveBeenCalled();
  socket.ping.mockReset();
  vi.advanceTimersByTime(40_000);
  expect(socket.terminate).toHaveBeenCalled();
});

test("after a sleep it asks at once, and still leaves time to answer", () => {
  const socket = watched();
  vi.setSystemTime(Date.now() + 3_600_000);
  vi.advanceTimersByTime(2_500);
  expect(socket.ping).toHaveBeenCalledOnce();
  expect(socket.terminate).not.toHaveBeenCalled();
});
