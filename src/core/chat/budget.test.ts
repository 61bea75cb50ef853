import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { alarmsOf } from "./alarms.ts";
import { withinBudget } from "./budget.ts";

const end = (chat, type = "done") => chat.agent({ type: "turnEnded", turn: chat.turn.id, end: { type } });
const set = (chat, budget) => chat.do({ type: "setBudget", budget, by: person });
const spend = (chat, costUsd) => chat.agent({ type: "usage", usage: { costUsd } });

function working(budget) {
  const chat = new SimulatedChat();
  set(chat, budget);
  chat.running();
  return chat;
}

function ring(chat) {
  chat.now = alarmsOf(chat.state).budget;
  chat.do({ type: "tick" });
}

test("cost stops the turn and holds the queue, until a person raises it", () => {
  const chat = working({ usd: 1 });
  chat.send("next");
  spend(chat, 1.2);
  expect(chat.effectTypes).toEqual(["interrupt"]);
  end(chat, "stopped");
  expect(chat.chat).toMatchObject({ status: "failed", queue: [{ text: "next" }] });
  expect(chat.chat.failure.message).toBe("The budget of $1.00 is used up: the chat has cost $1.20.");
  expect(() => chat.do({ type: "retry", by: person })).toThrow("Raise it");
  chat.send("more");
  set(chat, { usd: 1.1 });
  expect(chat.chat.status).toBe("failed");
  set(chat, { usd: 2 });
  expect(chat.items.get(chat.turn.id)).toMatchObject({ by: { kind: "reins" } });
  expect(chat.chat.queue).toHaveLength(2);
});

test("a message past the budget is kept, and goes out once the budget is removed", () => {
  const chat = working({ usd: 1 });
  spend(chat, 1);
  end(chat);
  const id = chat.send("more");
  expect(chat.effectTypes).not.toContain("prompt");
  expect(chat.items.get(id).unsent).toBe(true);
  set(chat, {});
  expect(chat.turn.id).toBe(id);
  expect(chat.chat.budget).toBeUndefined();
});

test("time does not count while the chat waits for a person, rests, or has lost its host", () => {
  const chat = working({ seconds: 60 });
  chat.now += 20_000;
  chat.ask({ id: "request", kind: "permission" });
  expect(alarmsOf(chat.state).budget).toBeUndefined();
  chat.now += 1_000_000;
  chat.answer("request", { type: "allow" });
  chat.now += 1_000_000;
  chat.do({ type: "recover", kept: false });
  chat.now += 1_000_000;
  chat.running();
  expect(alarmsOf(chat.state).budget - chat.now).toBeCloseTo(40_000, -2);
  ring(chat);
  expect(chat.effectTypes).toEqual(["interrupt"]);
  expect(alarmsOf(chat.state).budget).toBeUndefined();
  expect(chat.chat.failure.message).toBe("The budget of 1 minute is used up.");
});

test("time ends a check that hangs, and raising it runs the check again", () => {
  const chat = working({ seconds: 60 });
  chat.do({ type: "setCheck", choice: { command: "npm test", rounds: 3, by: person }, by: person });
  end(chat);
  ring(chat);
  expect(chat.chat).toMatchObject({ status: "failed", autoCheck: { state: "unchecked" } });
  set(chat, { seconds: 120 });
  expect(chat.chat).toMatchObject({ failure: null, autoCheck: { state: "running" } });
  expect(chat.turn).toBeUndefined();
});

test("a chat says once that its agent reports no cost", () => {
  const chat = working({ usd: 1 });
  end(chat);
  chat.running();
  end(chat);
  expect([...chat.items.values()].filter(({ text }) => text.includes("reported no cost"))).toHaveLength(1);
});

test("a chat that an agent starts gets no more than is left", () => {
  const chat = working({ usd: 5 });
  spend(chat, 2);
  expect(withinBudget(chat.state, undefined, 0)).toEqual({ usd: 3 });
  expect(withinBudget(chat.state, { usd: 50, seconds: 60 }, 0)).toEqual({ usd: 3, seconds: 60 });
});
