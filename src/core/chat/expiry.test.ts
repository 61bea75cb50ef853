import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { startingMode } from "../modes.ts";
import { nextExpiry, processDeadline } from "./expiry.ts";

const approver = { kind: "device", name: "Tablet", role: "approve" };
const agent = { kind: "agent", name: "an agent" };

function choose(chat, mode, seconds = undefined, by = person) {
  chat.do({ type: "setMode", mode, seconds, by });
  if (chat.run?.change) chat.confirm();
}

function wait(chat, seconds) {
  chat.now += seconds * 1000;
  chat.do({ type: "tick" });
  return chat.state.mode;
}

function timed({ running = false } = {}) {
  const chat = new SimulatedChat("ask");
  if (running) chat.running();
  choose(chat, "full", 60);
  return chat;
}

function planning() {
  const chat = timed({ running: true });
  choose(chat, "plan");
  chat.ask({ id: "plan", kind: "plan", plan: "# Plan" });
  return chat;
}

test("the level goes back in the middle of a turn, and the keeper's deadline stands until the agent confirms", () => {
  const chat = new SimulatedChat("ask");
  chat.running();
  chat.do({ type: "setMode", mode: "full", seconds: 60, by: person });
  const at = chat.now + 60_000;
  expect(chat.effects).toMatchObject([{ type: "endAt", at }, { type: "setMode" }]);
  chat.confirm();
  expect([wait(chat, 59), wait(chat, 1)]).toEqual(["full", "ask"]);
  expect(chat.effects).toMatchObject([{ type: "setMode", mode: "ask" }]);
  expect(processDeadline(chat.state)).toBe(at);
  chat.agent({ type: "mode", mode: "ask" });
  expect(chat.effects).toEqual([{ type: "endAt", at: null }]);
});

test("a widening that is pending at the deadline lifts the keeper's only once the agent confirms it", () => {
  const chat = new SimulatedChat("ask");
  chat.running();
  choose(chat, "edits", 60);
  const at = processDeadline(chat.state);
  chat.do({ type: "setMode", mode: "full", by: person });
  expect([wait(chat, 60), processDeadline(chat.state)]).toEqual(["ask", at]);
  chat.confirm();
  expect([chat.state.mode, processDeadline(chat.state)]).toEqual(["full", null]);
});

test("any input applies a limit that has run out, as after a suspend", () => {
  const chat = timed();
  chat.now += 3_600_000;
  chat.send("work");
  expect(chat.state).toMatchObject({ mode: "ask", timeLimits: undefined });
});

test("limits nest, and one that outlasts another goes back to where that one would have", () => {
  const chat = new SimulatedChat("ask");
  choose(chat, "edits", 100);
  choose(chat, "full", 10);
  expect([wait(chat, 9), wait(chat, 1), wait(chat, 90)]).toEqual(["full", "edits", "ask"]);
  choose(chat, "edits", 10);
  choose(chat, "full", 100);
  expect([wait(chat, 50), wait(chat, 50)]).toEqual(["full", "ask"]);
  choose(chat, "edits", 100);
  choose(chat, "full", 10);
  choose(chat, "edits");
  expect([wait(chat, 50), wait(chat, 50)]).toEqual(["edits", "ask"]);
});

test("a person extends, shortens or drops a limit", () => {
  const [longer, shorter, dropped, other] = [timed(), timed(), timed(), timed()];
  choose(longer, "full", 120);
  choose(shorter, "full", 5);
  choose(dropped, "full");
  choose(other, "edits");
  expect([wait(longer, 100), wait(longer, 20), wait(shorter, 5)]).toEqual(["full", "ask", "ask"]);
  expect([wait(dropped, 999), wait(other, 999)]).toEqual(["full", "edits"]);
});

test.each([approver, agent])("$name can shorten a limit, but neither extend nor drop it", (by) => {
  const chat = timed();
  expect(() => choose(chat, "full", 120, by)).toThrow(/extend a time limit/);
  choose(chat, "full", undefined, by);
  choose(chat, "edits", undefined, by);
  expect(wait(chat, 60)).toBe("ask");
  const shortened = timed();
  choose(shortened, "full", 5, by);
  expect(wait(shortened, 5)).toBe("ask");
});

test("a limit that could only widen, or end Plan, is refused", () => {
  const chat = new SimulatedChat("edits");
  expect(() => choose(chat, "ask", 60)).toThrow(/only narrows/);
  expect(() => choose(chat, "edits", 60)).toThrow(/only narrows/);
  expect(() => choose(chat, "plan", 60)).toThrow(/Plan takes no time limit/);
});

test("a plan that is approved back into the level keeps its deadline", () => {
  for (const mode of [undefined, "full"]) {
    const chat = planning();
    chat.answer("plan", { type: "allow", mode });
    chat.confirm();
    expect([chat.state.mode, wait(chat, 60)]).toEqual(["full", "ask"]);
  }
});

test("a limit that runs out in Plan stays in Plan, and narrows what an approval leads to", () => {
  const chat = planning();
  expect([wait(chat, 60), chat.state.level]).toEqual(["plan", "ask"]);
  chat.answer("plan", { type: "allow" });
  expect(chat.effects).toMatchObject([{ type: "answer", answer: { mode: "ask" } }]);
});

test("an approval that waits for a lost agent past the deadline does not bring the level back", () => {
  const chat = planning();
  chat.agent({ type: "exited", failure: { cause: "agent", message: "It died." } });
  chat.answer("plan", { type: "allow" });
  wait(chat, 60);
  chat.agent({ type: "ready", mode: "plan", pid: 2 });
  chat.ask({ id: "again", fingerprint: "plan", kind: "plan", plan: "# Plan" });
  chat.confirm();
  expect(chat.state.mode).toBe("ask");
});

test("the deadline travels with the level", () => {
  const source = timed().state;
  const { timeLimits } = source;
  for (const start of [
    { how: "resume", source },
    { how: "like", source },
    { how: "like", source, named: "full" },
    { how: "fork", source, sameAgent: true },
    { how: "fork", source, sameAgent: true, named: "plan" },
    { how: "fork", source, sameAgent: false, saved: "edits" },
    { how: "fork", source, sameAgent: false, named: "full" },
    { how: "like", source: { ...source, mode: "plan" }, named: "full" },
    { how: "new", named: "full", within: timeLimits },
  ]) {
    expect(startingMode(start).timeLimits, JSON.stringify(start)).toEqual(timeLimits);
  }
  expect(startingMode({ how: "fork", source, sameAgent: true, named: "ask" }).timeLimits).toBeUndefined();
});

test("a terminal can't slip past the deadline through Plan, and one that can't be made to ask is ended", () => {
  const chat = timed();
  chat.do({ type: "toTerminal", id: "stay", wrapper: {}, by: person });
  const report = (mode, observed = true) => {
    const report = { process: null, observed, busy: false, requests: [], settled: [], mode };
    chat.do({ type: "terminal", id: "stay", event: { type: "report", report } });
  };
  wait(chat, 60);
  report("full");
  expect(chat.chat.terminal).toMatchObject({ pendingMode: "ask", leaving: null });
  expect(nextExpiry(chat.state)).toBeUndefined();
  report(undefined, false);
  expect(chat.chat.terminal.leaving).toBe("now");
  report("plan");
  expect(chat.state).toMatchObject({ mode: "plan", level: "ask", timeLimits: undefined });
});
