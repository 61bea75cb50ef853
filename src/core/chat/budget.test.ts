import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { alarmsOf } from "./alarms.ts";
import { requireBudgetLeft } from "./budget.ts";
import { launchSpecOf } from "./launch-spec.ts";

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

/** Returns a parent with this budget and its two children, all at work, and a way to let them see each other. */
function family(budget) {
  const all = [working(budget), working({}), working({})];
  const [parent] = all;
  const stateOf = (id) => all.find(({ state }) => state.id === id)?.state;
  const descendantsOf = (id) => all.filter(({ state }) => state.parent === id).map(({ state }) => state);
  const ancestors = [{ id: "chat", access: { mode: "ask", level: "ask" } }];
  for (const [index, chat] of all.entries()) {
    chat.host = { stateOf, descendantsOf };
    if (index) chat.state = { ...chat.state, id: `child-${index}`, parent: "chat", ancestors };
  }
  const share = (now = parent.now) => {
    for (const chat of [...all, ...all]) Object.assign(chat, { now }).do({ type: "tick" });
  };
  share();
  return { all, members: [...all], share };
}

test("a family shares one limit on cost, in the middle of its turns, and goes on when that is raised", () => {
  const { members, share } = family({ usd: 5 });
  const [parent, first, second] = members;
  spend(parent, 1);
  first.agent({ type: "spending", usd: 2 });
  share();
  expect(launchSpecOf(second.state).leftUsd).toBe(2);
  expect(() => requireBudgetLeft(second.state, { name: "Codex", reportsNoCost: true }, 0)).toThrow("never stop");
  second.agent({ type: "spending", usd: 2 });
  share();
  spend(first, 2);
  for (const chat of members) end(chat, "stopped");
  share();
  for (const chat of members) expect(chat.chat.failure.message).toMatch(/budget of \$5.00.* have cost \$5.00/);
  expect(() => requireBudgetLeft(parent.state, { name: "Claude Code" }, 0)).toThrow("used up");

  set(first, { usd: 3 });
  expect(members.map(({ chat }) => chat.status)).toEqual(["failed", "running", "failed"]);
  set(parent, { usd: 6 });
  share();
  expect(members.map(({ chat }) => chat.status)).toEqual(["running", "running", "running"]);
});

test("a family's time adds up, and what a deleted child spent stays spent", () => {
  const { all, members, share } = family({ seconds: 90 });
  const [parent, first] = members;
  const start = parent.now;
  expect(alarmsOf(first.state).budget - start).toBeCloseTo(30_000, -2);
  all.pop();
  share(start + 10_000);
  expect(alarmsOf(first.state).budget - start).toBeCloseTo(40_000, -2);
  for (const chat of all) ring(chat);
  expect(all.map(({ chat }) => chat.failure?.cause)).toEqual(["budget", "budget"]);
});
