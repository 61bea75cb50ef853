import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { HostClock } from "../../client/host-clock.ts";
import { Session } from "../../client/session.ts";
import { Inbox } from "../../protocol/inbox.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { SendBuffer } from "./send-buffer.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** The host's end, joined to a client's. */
function connection() {
  const inbox = new Inbox();
  const sent = [];
  const heard = [];
  const wire = {
    send(message) {
      sent.push(message);
      inbox.message(message);
    },
    backlog: () => 0,
    close: vi.fn(),
    listen: (listener) => inbox.listen(listener),
  };
  new Session(wire, new HostClock(), ({ params }) => heard.push(params.event.offset));
  const sendBuffer = new SendBuffer(wire);
  let offset = 0;
  function tell(count, text = "word") {
    for (let index = 0; index < count; index++) {
      sendBuffer.notify("chat/event", { chat: "a", event: { type: "text", itemId: "i", offset: offset++, text } });
    }
  }
  return { sendBuffer, wire, sent, heard, tell };
}

test("a turn's opening burst and a fast model's deltas never wait", () => {
  const { tell, heard } = connection();
  tell(30);
  for (let count = 31; count < 1_000; count++) {
    tell(1);
    expect(heard).toHaveLength(count);
    vi.advanceTimersByTime(5);
  }
});

test("a flood arrives whole and in order within a frame, in few messages, and then nothing waits again", () => {
  const { tell, heard, sent } = connection();
  tell(500);
  vi.advanceTimersByTime(16);
  expect(heard).toEqual([...Array(500).keys()]);
  expect(sent.length).toBeLessThan(60);
  expect(vi.getTimerCount()).toBe(0);
  vi.advanceTimersByTime(250);
  tell(1);
  expect(heard).toHaveLength(501);
});

test("a reply goes at once, behind the events that came before it", () => {
  const { sendBuffer, tell, heard, sent } = connection();
  tell(100);
  sendBuffer.reply({ jsonrpc: "2.0", id: 1, result: null });
  expect(heard).toHaveLength(100);
  expect(JSON.parse(sent.at(-1))).toMatchObject({ id: 1 });
});

test("a batch is bounded in length", () => {
  const { tell, sent } = connection();
  tell(200, "x".repeat(10_000));
  expect(Math.max(...sent.map(({ length }) => length))).toBeLessThan(100_000);
  expect(sent.join("").length).toBeGreaterThan(1_900_000);
});

test("a reader that is too far behind is disconnected", () => {
  const { tell, wire, sent } = connection();
  wire.backlog = () => LIMITS.backlogBytes + 1;
  tell(1);
  expect([sent.length, wire.close.mock.calls.length]).toEqual([0, 1]);
});
