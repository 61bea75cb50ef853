import { expect, test } from "vitest";
import { SimulatedChat } from "../../../tests/support/simulated-chat.ts";

const touch = { id: "first", kind: "permission", command: "touch x", fingerprint: "touch x" };
const allow = { type: "allow" };
const die = (chat) => chat.agent({ type: "exited", failure: { cause: "agent", message: "It died." } });
const ready = (chat, mode = chat.state.mode) => chat.agent({ type: "ready", mode, pid: 2 });

function parked(request = touch, mode = "ask") {
  const chat = new SimulatedChat(mode);
  chat.running();
  chat.ask(request);
  die(chat);
  return chat;
}

test("a request outlives its agent and any number of hosts, and its answer resumes the turn", () => {
  const chat = parked();
  chat.do({ type: "recover", kept: false });
  expect(chat.chat).toMatchObject({ status: "waiting", agentPid: null, requests: [{ id: "first" }] });
  chat.answer("first", allow);
  expect(chat.effects).toMatchObject([{ type: "launch", resumeTurn: chat.turn.id }]);
});

test("the answer applies once, to the same call", () => {
  const chat = parked();
  chat.answer("first", allow);
  ready(chat);
  chat.ask({ ...touch, id: "second" });
  expect(chat.effects).toEqual([{ type: "answer", requestId: "second", answer: allow }]);
  chat.ask({ ...touch, id: "third" });
  expect(chat.chat.requests).toMatchObject([{ id: "third" }]);
});

test("a call that is worded differently asks again, and says why", () => {
  const chat = parked();
  chat.answer("first", allow);
  ready(chat);
  chat.ask({ ...touch, id: "second", fingerprint: "touch ./x" });
  expect(chat.effects).toEqual([]);
  expect(chat.chat.requests[0].note).toMatch(/not the call that you answered \(touch x\)/);
});

test("an answer whose call is not made again says so", () => {
  const chat = parked();
  chat.answer("first", allow);
  ready(chat);
  chat.agent({ type: "turnEnded", turn: chat.turn.id, end: { type: "done" } });
  expect([...chat.items.values()].at(-1).text).toMatch(/your answer was not applied \(touch x\)/);
});

test("an answer survives a host that dies while it starts the agent, but not the agent's death after that", () => {
  const chat = parked();
  chat.answer("first", allow);
  chat.do({ type: "recover", kept: true });
  expect(chat.effects).toMatchObject([{ type: "end" }, { type: "launch", resumeTurn: chat.turn.id }]);
  expect(chat.turn.owed).toHaveLength(1);
  ready(chat);
  chat.do({ type: "recover", kept: false });
  expect(chat.chat.status).toBe("failed");
});

test("a parked plan stays in Plan until the agent puts the same plan again", () => {
  const plan = { id: "first", kind: "plan", plan: "# Plan", fingerprint: "plan" };
  const chat = parked(plan, "plan");
  chat.answer("first", { type: "allow", mode: "edits" });
  ready(chat);
  expect(chat.state.mode).toBe("plan");
  chat.ask({ ...plan, id: "second" });
  chat.confirm();
  expect(chat.state.mode).toBe("edits");
});

test.each([
  ["a bare Deny", (chat) => chat.answer("first", { type: "deny" })],
  ["Stop", (chat) => chat.do({ type: "interrupt" })],
])("%s ends a parked turn without starting the agent", (_name, stop) => {
  const chat = parked();
  stop(chat);
  expect(chat.effectTypes).not.toContain("launch");
  expect(chat.chat).toMatchObject({ status: "idle", requests: [] });
});

test("the card warns when answering may repeat work that was running", () => {
  const chat = new SimulatedChat();
  chat.running();
  chat.agent({ type: "item", item: { id: "other", kind: "tool", status: "running" } });
  chat.ask(touch);
  die(chat);
  expect(chat.chat.requests[0].note).toMatch(/may start it again/);
  expect(parked().chat.requests[0].note).not.toMatch(/may start it again/);
});

test("after reattaching, an answer that never left is sent again", () => {
  const chat = new SimulatedChat();
  chat.running();
  chat.ask(touch);
  chat.answer("first", allow);
  chat.do({ type: "recover", kept: true });
  ready(chat);
  chat.agent({ type: "request", request: touch, fingerprint: "touch x", stillOpen: true });
  expect(chat.effects).toEqual([{ type: "answer", requestId: "first", answer: allow }]);
});

test.each([
  ["plan", "plan", []],
  ["full", "edits", ["setMode"]],
])("an agent that is found in %s leaves the chat in %s", (reported, mode, effects) => {
  const chat = new SimulatedChat("edits");
  chat.running();
  chat.do({ type: "recover", kept: true });
  ready(chat, reported);
  expect([chat.state.mode, chat.effectTypes]).toEqual([mode, effects]);
});
