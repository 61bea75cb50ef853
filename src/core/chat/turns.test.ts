import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { titleFrom } from "./turns.ts";

const end = (chat, turn, how = { type: "done" }) => chat.agent({ type: "turnEnded", turn, end: how });
const failed = (cause) => ({ type: "failed", failure: { cause, message: "It failed." } });

test("queued prompts run in order, with their whole text", () => {
  const chat = new SimulatedChat();
  const long = "x".repeat(2_000);
  const [first, second, third] = [chat.running(), chat.send(long), chat.send("third")];
  end(chat, first);
  expect(chat.effects).toEqual([{ type: "prompt", promptId: second }]);
  expect(chat.items.get(second).text).toBe(long);
  end(chat, second);
  expect(chat.effects).toEqual([{ type: "prompt", promptId: third }]);
});

test("the queue refuses its 101st prompt", () => {
  const chat = new SimulatedChat();
  for (let count = 0; count <= 100; count++) chat.send("work");
  expect(() => chat.send("one more")).toThrow(/100 prompts/);
});

test("a stopped turn's late result does not end the next, nor does a dead process's", () => {
  const chat = new SimulatedChat();
  const old = chat.running();
  const oldRun = chat.run.id;
  chat.do({ type: "interrupt" });
  const next = chat.send("next");
  chat.do({ type: "stopTimedOut", turn: old });
  expect(chat.effectTypes).toEqual(["end", "launch"]);
  end(chat, old);
  chat.agent({ type: "turnEnded", turn: next, end: { type: "done" } }, oldRun);
  expect(chat.turn.id).toBe(next);
});

test("a failure that every prompt would meet holds the queue until Retry", () => {
  const chat = new SimulatedChat();
  const first = chat.running("first");
  chat.send("second");
  end(chat, first, failed("credentials"));
  expect(chat.chat).toMatchObject({ status: "failed", queue: [{ text: "second" }] });
  chat.do({ type: "retry", by: person });
  expect(chat.effectTypes).toEqual(["end", "launch"]);
  chat.agent({ type: "ready", mode: "ask", pid: 2 });
  const [{ promptId }] = chat.effects;
  expect(promptId).not.toBe(first);
  expect(chat.items.get(promptId).text).toBe("first");
});

test("a new host sends a prompt that never left, and not one that may have run", () => {
  const unsent = new SimulatedChat();
  unsent.send("work");
  unsent.do({ type: "recover", kept: false });
  expect(unsent.effectTypes).toContain("launch");

  const sent = new SimulatedChat();
  sent.running();
  sent.agent({ type: "item", item: { id: "call", kind: "tool", status: "running" } });
  sent.do({ type: "recover", kept: false });
  expect(sent.effectTypes).not.toContain("launch");
  expect(sent.chat).toMatchObject({ status: "failed", failure: { cause: "interrupted" } });
  expect(sent.items.get("call").status).toBe("interrupted");
});

test("a title is the first line, cut between characters", () => {
  expect(titleFrom("\n  Fix the build \r\nand more")).toBe("Fix the build");
  expect(titleFrom("😀".repeat(200))).toBe(`${"😀".repeat(79)}…`);
});

test("a finished turn is unread until it has been seen, and reading it does not move the chat", () => {
  const chat = new SimulatedChat();
  const turn = chat.running();
  const before = chat.state.updatedAt;
  end(chat, turn);
  const { updatedAt } = chat.state;
  chat.do({ type: "markRead", seen: before });
  expect(chat.state.unread).toBe(true);
  chat.do({ type: "markRead", seen: updatedAt });
  expect(chat.state).toMatchObject({ unread: false, updatedAt });
  end(chat, chat.running(), { type: "stopped" });
  expect(chat.state.unread).toBe(false);
});
