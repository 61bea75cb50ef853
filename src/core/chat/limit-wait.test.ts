import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { REINS } from "../../protocol/request.ts";
import { alarmsOf } from "./alarms.ts";

const RESET = 3_600_000;
const LIMIT = { cause: "rate-limit", message: "Limit", resumable: true };
const OUTAGE = { cause: "outage", message: "Down", resumable: true };

const end = (chat, end) => chat.agent({ type: "turnEnded", turn: chat.turn.id, end });
const refuse = (chat, failure = LIMIT) => end(chat, { type: "failed", failure });
const prompts = (chat) => [...chat.items.values()].filter(({ kind }) => kind === "user");
const authors = (chat) => prompts(chat).map(({ by }) => by.kind);

function limited({ queued = [], mode = "ask" } = {}) {
  const chat = new SimulatedChat(mode);
  chat.running();
  for (const text of queued) chat.send(text);
  chat.agent({ type: "rateLimit", rateLimit: { status: "reached", resetsAt: RESET } });
  refuse(chat);
  return chat;
}

function tickAt(chat, time) {
  chat.now = time;
  chat.do({ type: "tick" });
  if (chat.state.owner.phase === "starting") chat.agent({ type: "ready", mode: chat.state.mode, pid: 1 });
}

test("a chat waits for the reset with its queue, and continues once, in the mode that it has by then", () => {
  const chat = limited({ queued: ["next"], mode: "full" });
  expect(chat.chat).toMatchObject({ status: "running", resumesAt: RESET, failure: null, unread: false });
  expect(alarmsOf(chat.state).limitWait).toBe(RESET);
  chat.do({ type: "sleep" });
  chat.do({ type: "setMode", mode: "ask", by: person });
  chat.send("after that");
  chat.do({ type: "recover", kept: false });
  tickAt(chat, RESET - 10);
  expect(chat.turn).toBeUndefined();

  tickAt(chat, RESET * 9);
  tickAt(chat, RESET * 10);
  expect(authors(chat)).toEqual(["device", "reins"]);
  expect(chat.run.reported).toBe("ask");
  expect(chat.chat).toMatchObject({ resumesAt: null, queue: [{ text: "next" }, { text: "after that" }] });
  end(chat, { type: "done" });
  expect(prompts(chat).at(-1).text).toBe("next");
});

test("refusals back off with the same one continuation, and then fail the chat", () => {
  const chat = new SimulatedChat();
  chat.running();
  chat.send("queued");
  const pauses = [];
  for (refuse(chat, OUTAGE); chat.chat.resumesAt; refuse(chat, OUTAGE)) {
    pauses.push((chat.chat.resumesAt - chat.now) / 1000);
    tickAt(chat, chat.chat.resumesAt);
    expect(chat.turn.again ?? false).toBe(pauses.length > 1);
  }
  expect(pauses).toEqual([30, 60, 120, 240, 480, 900, 900, 900]);
  expect(authors(chat)).toEqual(["device", "reins"]);
  expect(chat.chat).toMatchObject({ status: "failed", failure: OUTAGE, unread: true, queue: [{ text: "queued" }] });
});

test("a continuation that got work done is never taken back", () => {
  const chat = limited();
  tickAt(chat, RESET);
  chat.agent({ type: "item", item: { id: "call", kind: "tool", status: "running" } });
  refuse(chat);
  tickAt(chat, chat.chat.resumesAt);
  expect(chat.turn.again).toBeUndefined();
  expect(authors(chat)).toEqual(["device", "reins", "reins"]);
});

test.each([
  ["a message", (chat) => chat.send("instead") && end(chat, { type: "done" })],
  ["Stop", (chat) => chat.do({ type: "interrupt" })],
  ["archiving", (chat) => chat.do({ type: "archive", archived: true })],
  ["a rewind", (chat) => chat.do({ type: "beginMaintenance", id: "job", job: "rewind" })],
  ["a terminal", (chat) => chat.do({ type: "toTerminal", id: "ui", by: person })],
  ["a turn elsewhere", (chat) => chat.do({ type: "caughtUp", cursor: "1", foundItems: true })],
])("no continuation follows %s", (_, act) => {
  const chat = limited();
  act(chat);
  expect(chat.chat.resumesAt).toBeNull();
  tickAt(chat, RESET * 2);
  expect(authors(chat)).not.toContain("reins");
});

test("a message that is sent as the wait runs out is not followed by a continuation", () => {
  const chat = limited();
  chat.now = RESET * 2;
  chat.send("instead");
  end(chat, { type: "done" });
  expect(chat.chat.status).toBe("idle");
  expect(authors(chat)).toEqual(["device", "device"]);
});

test("a prompt of Reins's waits in the queue", () => {
  const chat = limited();
  chat.do({ type: "send", prompt: { id: "own", text: "own", by: REINS }, steer: false });
  expect(chat.chat).toMatchObject({ resumesAt: RESET, queue: [{ id: "own" }] });
});

test("with the setting off a chat fails, even one that waits already", () => {
  const chat = limited();
  chat.autoResume = false;
  tickAt(chat, RESET);
  expect(chat.chat).toMatchObject({ status: "failed", failure: LIMIT, resumesAt: null });
  chat.do({ type: "retry", by: person });
  refuse(chat);
  expect(chat.chat.status).toBe("failed");
});
