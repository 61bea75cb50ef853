import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { alarmsOf } from "./alarms.ts";

const prompts = (chat) => [...chat.items.values()].filter(({ kind }) => kind === "user");
const wakeUp = (text: string) => ({
  type: "changeWakeUps",
  call: "call",
  cancel: [],
  add: { id: "wake", text, at: 1000, wakeUp: { call: "call" } },
});

test("a wake-up waits for the turn, is inert, and comes once although its call is heard again", () => {
  const chat = new SimulatedChat();
  const turn = chat.running();
  chat.do(wakeUp("/config @secret"));
  chat.now = 2000;
  chat.do({ type: "tick" });
  expect(alarmsOf(chat.state).later).toBeUndefined();
  expect(chat.chat).toMatchObject({ queue: [], later: [{ id: "wake" }] });

  chat.agent({ type: "turnEnded", turn, end: { type: "done" } });
  expect(alarmsOf(chat.state).later).toBe(1000);
  chat.do({ type: "tick" });
  chat.do(wakeUp("/config @secret"));
  expect(chat.chat.later).toBeUndefined();
  expect(prompts(chat).slice(1)).toMatchObject([{ text: "Go on with this: /config \\@secret", by: { kind: "reins" } }]);
});

test("archiving keeps a later message as not sent, and leaves nothing due", () => {
  const chat = new SimulatedChat();
  chat.do({ type: "sendLater", prompt: { id: "later", text: "mine", by: person }, at: 5000 });
  chat.do(wakeUp("again"));
  expect(chat.chat.status).toBe("idle");
  chat.do({ type: "archive", archived: true });
  expect(alarmsOf(chat.state).later).toBeUndefined();
  expect(prompts(chat)).toMatchObject([{ text: "mine", unsent: true }]);
});
