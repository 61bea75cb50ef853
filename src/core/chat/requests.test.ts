import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";

const permission = { id: "call", kind: "permission", tool: "Bash", command: "touch x" };
const plan = { id: "call", kind: "plan", plan: "# Plan" };
const question = { id: "call", kind: "question", questions: [{ question: "Which?", multiSelect: false, options: [] }] };

function waitingOn(request, mode = "ask") {
  const chat = new SimulatedChat(mode);
  chat.running();
  if (request.kind === "plan") chat.agent({ type: "mode", mode: "plan" });
  chat.ask(request);
  return chat;
}

test("a request takes one answer", () => {
  const chat = waitingOn(permission);
  chat.ask(permission);
  expect(chat.chat).toMatchObject({ status: "waiting", requests: [permission] });
  chat.answer("call", { type: "allow" });
  expect(chat.items.get("request-call").outcome).toMatchObject({ type: "answered", by: person });
  expect(() => chat.answer("call", { type: "deny" })).toThrow(/no longer open/);
});

test.each([
  ["before", ["request", "call"]],
  ["after", ["call", "request"]],
  ["without", ["request"]],
])("a request that comes %s its tool call is one card, and takes its answer", (_, order) => {
  const chat = new SimulatedChat();
  chat.running();
  const call = { id: "call", kind: "tool", tool: "Bash", category: "command", text: "touch x", status: "running" };
  for (const event of order) {
    if (event === "call") chat.agent({ type: "item", item: call });
    else chat.ask(permission);
  }
  const rows = [...chat.items.values()].map(({ kind }) => kind).filter((kind) => ["request", "tool"].includes(kind));
  expect(rows).toEqual(order.map((event) => (event === "call" ? "tool" : event)));
  expect(chat.chat.requests).toMatchObject([permission]);
  chat.answer("call", { type: "allow" });
  expect(chat.effectTypes).toEqual(["answer"]);
  expect(chat.chat.requests).toEqual([]);
});

test.each(["ask", "edits", "auto", "full"])("a plan is approved into %s, where Plan was entered from", (level) => {
  const chat = waitingOn(plan, level);
  chat.answer("call", { type: "allow" });
  expect(chat.effects).toMatchObject([{ type: "answer", answer: { type: "allow", mode: level } }]);
  chat.confirm();
  expect(chat.state.mode).toBe(level);
});

test("a rejected plan stays in Plan", () => {
  const chat = waitingOn(plan, "full");
  chat.answer("call", { type: "deny", message: "Smaller steps" });
  expect(chat.state).toMatchObject({ mode: "plan", owner: { run: { change: null } } });
});

test("a remembered rule reaches the agent before the answer", () => {
  const chat = waitingOn({ ...permission, rules: ["Bash(touch x)"] });
  chat.answer("call", { type: "allow", remember: true });
  expect(chat.effects).toMatchObject([{ type: "setRules", rules: ["Bash(touch x)"] }, { type: "answer" }]);
});

test.each([
  [permission, { type: "allow", remember: true }, /no rule/],
  [permission, { type: "allow", mode: "full" }, /Only a plan/],
  [plan, { type: "choose", choices: [["a"]] }, /not a question/],
  [question, { type: "allow" }, /is a question/],
  [question, { type: "choose", choices: [["a"], ["b"]] }, /1 asked, 2 answered/],
  [question, { type: "choose", choices: [["a", "b"]] }, /one answer/],
  [question, { type: "choose", choices: [[" "]] }, /empty/],
])("an answer that does not fit is refused, and the request stays open (%#)", (request, answer, message) => {
  const chat = waitingOn(request);
  expect(() => chat.answer("call", answer)).toThrow(message);
  expect(chat.chat.requests).toHaveLength(1);
});
