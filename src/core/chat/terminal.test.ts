import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";

const wrapper = { pid: 2, start: "" };
const QUIET = { process: null, observed: true, busy: false, requests: [], settled: [] };
const plan = { id: "p", kind: "plan", title: "Plan", plan: "# Plan" };

function inTerminal(mode) {
  const chat = new SimulatedChat(mode);
  chat.do({ type: "toTerminal", id: "s", wrapper, by: person });
  const tell = (event) => chat.do({ type: "terminal", id: "s", event });
  return {
    chat,
    report: (fields) => tell({ type: "report", report: { ...QUIET, ...fields } }),
    end: (recorded, exact) => tell({ type: "ended", recorded, exact, background: false }),
  };
}

test.each([
  // Last known, pending, recorded, exact, result
  ["ask", null, "full", true, "full"],
  ["ask", null, "full", false, "ask"],
  ["full", null, "plan", false, "plan"],
  ["full", null, undefined, false, "full"],
  ["ask", "full", "ask", true, "full"],
  ["ask", "full", "plan", true, "plan"],
  ["ask", "ask", "full", true, "ask"],
  ["full", "edits", "auto", true, "edits"],
])("from %s, with %s pending and %s recorded (exact: %s), the chat returns in %s", (known, pending, ...rest) => {
  const [recorded, exact, result] = rest;
  const { chat, end } = inTerminal(known);
  if (pending) chat.do({ type: "setMode", mode: pending, by: person });
  expect(chat.chat).toMatchObject({ mode: known, terminal: { pendingMode: pending } });
  end(recorded, exact);
  expect(chat.chat).toMatchObject({ mode: result, driver: "host", terminal: null });
});

test("an agent can't undo a narrowing that waits for the terminal", () => {
  const { chat } = inTerminal("full");
  chat.do({ type: "setMode", mode: "ask", by: person });
  expect(() => chat.do({ type: "setMode", mode: "full", by: { kind: "agent", name: "it" } })).toThrow("Only a person");
});

test("approve can't drop a narrowing that waits for the terminal by way of Plan", () => {
  const { chat } = inTerminal("full");
  const enterPlan = () => chat.do({ type: "setMode", mode: "plan", by: { ...person, role: "approve" } });
  enterPlan();
  chat.do({ type: "setMode", mode: "ask", by: person });
  expect(enterPlan).toThrow("until the terminal has taken");
});

test("a message asks for the chat only while it is queued, and runs once the terminal has gone", () => {
  const { chat, end } = inTerminal("ask");
  const id = chat.send("one");
  expect([chat.chat.terminal.leaving, chat.effects]).toEqual(["idle", []]);
  chat.do({ type: "changeQueue", id, change: { type: "remove" } });
  expect(chat.chat.terminal.leaving).toBeNull();
  chat.send("two", true);
  expect(chat.chat.terminal.leaving).toBe("now");
  end("ask", true);
  expect(chat.effectTypes).toEqual(["launch"]);
});

test("an approval that the terminal can't follow all the way leaves the rest pending", () => {
  const { chat, report } = inTerminal("plan");
  const requests = [{ request: plan, fingerprint: "" }];
  report({ requests });
  chat.answer("p", { type: "allow", mode: "full" });
  report({ requests });
  expect(chat.chat.requests).toEqual([]);
  report({ mode: "edits" });
  expect(chat.chat).toMatchObject({ mode: "edits", terminal: { pendingMode: "full" } });
});

test("a device's answer that lost the race is not the one on record, and widens nothing", () => {
  const { chat, report, end } = inTerminal("plan");
  report({ requests: [{ request: plan, fingerprint: "" }] });
  chat.answer("p", { type: "allow", mode: "full" });
  report({ settled: [{ request: plan, answer: { type: "deny" } }] });
  expect(chat.items.get("request-p").outcome).toMatchObject({ answer: { type: "deny" }, by: { name: "the terminal" } });
  end("plan", true);
  expect(chat.chat.mode).toBe("plan");
});

test.each([
  ["fails", ({ id }) => ({ type: "prepared", id, result: { step: "failed", failure: { cause: "folder" } } })],
  ["is archived", () => ({ type: "archive", archived: true })],
  ["loses its host", () => ({ type: "recover", kept: false })],
])("a chat that %s on its way to a terminal keeps no flag that the UI has not seen", (_, inputFor) => {
  const chat = new SimulatedChat();
  chat.preparesAtOnce = false;
  chat.do({ type: "toTerminal", id: "s", wrapper, by: person, args: ["--wrong"] });
  chat.do(inputFor(chat.state.owner));
  expect(chat.state).toMatchObject({ owner: { kind: "asleep" }, settings: { terminalArgs: [] } });
});
