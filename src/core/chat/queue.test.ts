import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { QUEUE_HOLD_MS } from "../../protocol/chat.ts";
import { alarmsOf } from "./alarms.ts";

const attachments = [{ id: "file", name: "a.png", size: 1 }];
const long = "x".repeat(2_000);
const failure = { cause: "agent", message: "It died." };

function send(chat, id, steer = false) {
  chat.do({ type: "send", prompt: { id, text: long, by: person, attachments }, steer });
}

function steering() {
  const chat = new SimulatedChat();
  const turn = chat.running();
  send(chat, "steered", true);
  return { chat, turn };
}

const found = (chat, taken) => chat.do({ type: "steeredFound", prompts: [{ id: "steered", taken }] });

test("after its process ends, a steered prompt runs again only if the transcript lacks it", () => {
  for (const taken of [true, false]) {
    const { chat } = steering();
    chat.agent({ type: "exited", failure });
    expect(chat.effects).toEqual([{ type: "end" }, { type: "findSteered", promptIds: ["steered"] }]);
    chat.do({ type: "recover", kept: false });
    expect(chat.effectTypes).toEqual(["findSteered"]);
    expect(chat.chat.status).toBe("running");
    found(chat, taken);
    expect(chat.effectTypes).toEqual(taken ? [] : ["launch"]);
    found(chat, taken);
    expect([...chat.items.values()].filter((item) => item.attachments)).toMatchObject([{ text: long, attachments }]);
    expect(chat.state.queue).toEqual([]);
  }
});

test("after Stop, the chat runs until a steered prompt has had its own turn", () => {
  const { chat, turn } = steering();
  send(chat, "queued");
  chat.do({ type: "interrupt" });
  chat.agent({ type: "turnEnded", turn, end: { type: "stopped" } });
  expect([chat.chat.status, chat.effects]).toEqual(["running", []]);
  expect(() => chat.do({ type: "sleep" })).toThrow("a turn is running");
  chat.agent({ type: "turnStarted", turn: "steered" });
  chat.agent({ type: "steered", promptId: "steered", taken: true });
  chat.agent({ type: "turnEnded", turn: "steered", end: { type: "done" } });
  expect(chat.effects).toEqual([{ type: "prompt", promptId: "queued" }]);
});

test("a prompt is not steered into a parked turn, nor into one whose process is starting", () => {
  const chat = new SimulatedChat();
  chat.running();
  chat.ask({ id: "call", kind: "permission", tool: "Bash" });
  chat.agent({ type: "exited", failure });
  send(chat, "parked", true);
  chat.answer("call", { type: "allow" });
  send(chat, "starting", true);
  expect(chat.effects).toEqual([]);
  expect(chat.state.queue.map((queued) => queued.steering)).toEqual([undefined, undefined]);
});

test("a reattached process is not expected to hold a prompt that it dropped", () => {
  const { chat, turn } = steering();
  chat.agent({ type: "steered", promptId: "steered", taken: false });
  expect(chat.run.sent).toEqual([{ id: turn, steered: false }]);
  expect(chat.state.queue).toMatchObject([{ attachments, clipped: true }]);
});

test("archiving shelves queued and steered prompts whole, with their attachments", () => {
  const { chat } = steering();
  send(chat, "queued");
  chat.do({ type: "archive", archived: true });
  found(chat, false);
  expect(chat.chat).toMatchObject({ status: "idle", queue: [] });
  for (const id of ["steered", "queued"]) {
    expect(chat.items.get(id)).toEqual({ id, kind: "user", text: long, by: person, attachments, unsent: true });
  }
});

function held() {
  const chat = new SimulatedChat();
  const turn = chat.running();
  const id = chat.send("old words");
  chat.send("next");
  const change = (type, text) => chat.do({ type: "changeQueue", id, change: { type, text } });
  change("hold");
  chat.agent({ type: "turnEnded", turn, end: { type: "done" } });
  expect(chat.chat.status).toBe("idle");
  expect(chat.state.queue).toHaveLength(2);
  return { chat, id, change };
}

test.each([
  ["edit", "new words"],
  ["release", "old words"],
])("a prompt that is being edited keeps its place, and starts on %s", (type, text) => {
  const { chat, id, change } = held();
  expect(() => change("steer")).toThrow("being edited");
  change(type, text);
  expect(chat.items.get(id)).toMatchObject({ text });
  expect(chat.items.get(id)).not.toHaveProperty("heldUntil");
});

test("a hold lasts while it is renewed, and then ends by the clock", () => {
  const { chat, id, change } = held();
  chat.now += QUEUE_HOLD_MS / 2;
  change("hold");
  chat.now += QUEUE_HOLD_MS / 2;
  chat.do({ type: "tick" });
  expect(chat.items.has(id)).toBe(false);
  chat.now = alarmsOf(chat.state).queueHold;
  chat.do({ type: "tick" });
  expect(chat.items.get(id).text).toBe("old words");
  expect(alarmsOf(chat.state).queueHold).toBeUndefined();
});

test("Stop pauses what is queued until it is resumed, also across a restart, and a new message goes past it", () => {
  const chat = new SimulatedChat();
  const turn = chat.running();
  for (const id of ["first", "second"]) send(chat, id);
  chat.do({ type: "interrupt", pauseQueue: true });
  chat.agent({ type: "turnEnded", turn, end: { type: "stopped" } });
  chat.do({ type: "changeQueue", id: "first", change: { type: "edit", text: "reworded" } });
  expect(chat.chat).toMatchObject({ status: "idle", queue: [{ paused: true }, { paused: true }] });

  send(chat, "correction");
  expect(chat.effects).toEqual([{ type: "prompt", promptId: "correction" }]);
  chat.agent({ type: "turnEnded", turn: "correction", end: { type: "done" } });
  chat.do({ type: "recover", kept: false });
  expect(chat.chat.status).toBe("idle");

  chat.do({ type: "resumeQueue" });
  expect(chat.items.get("first")).toMatchObject({ text: "reworded" });
  expect(chat.items.get("first")).not.toHaveProperty("paused");
  expect(chat.chat).toMatchObject({ status: "running", queue: [{ id: "second", paused: undefined }] });
});

test("a plain interrupt lets the queue go on, and steering sends one paused message", () => {
  const chat = new SimulatedChat();
  const turn = chat.running();
  for (const id of ["first", "second", "third"]) send(chat, id);
  chat.do({ type: "interrupt" });
  chat.agent({ type: "turnEnded", turn, end: { type: "stopped" } });
  expect(chat.effects).toEqual([{ type: "prompt", promptId: "first" }]);
  chat.do({ type: "interrupt", pauseQueue: true });
  chat.agent({ type: "turnEnded", turn: "first", end: { type: "stopped" } });
  chat.do({ type: "changeQueue", id: "third", change: { type: "steer" } });
  expect(chat.effects).toEqual([{ type: "prompt", promptId: "third" }]);
  expect(chat.chat.queue).toMatchObject([{ id: "second", paused: true }]);
});
