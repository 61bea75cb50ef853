import { expect, test } from "vitest";
import { replayedItems } from "./replay.ts";
import { permissionReply, permissionRequest } from "./requests.ts";
import { Translator } from "./translator.ts";

function translate(options, ...updates) {
  const events = [];
  const translator = new Translator({ cwd: "/w", ...options }, (event) => events.push(event));
  for (const update of updates) translator.take(update);
  return { events, translator };
}

const usage = (amount) => ({ sessionUpdate: "usage_update", used: 1, size: 2, cost: { amount, currency: "USD" } });
const call = { sessionUpdate: "tool_call", toolCallId: "1", title: "ls", kind: "execute" };
const printed = (data) => ({
  sessionUpdate: "tool_call_update",
  toolCallId: "1",
  _meta: { terminal_output_delta: { data } },
});
const done = { sessionUpdate: "tool_call_update", toolCallId: "1", status: "completed" };

test("a resumed session's cost is not counted again", () => {
  const { events } = translate({ spentUsd: 2 }, usage(3), usage(7));
  expect(events.map((event) => event.usage.costUsd)).toEqual([1, 4]);
});

test("output adds up, and is written once", () => {
  const { events } = translate({}, call, printed("a"), printed("b"), done);
  expect(events.map(({ item }) => [item.status, item.output])).toEqual([
    ["running", undefined],
    ["done", "ab"],
  ]);
});

test("a write with no diff gets one only if its file is new", () => {
  const write = { ...call, kind: "edit", rawInput: { filePath: "a", content: "x" } };
  const diffsOf = (exists) =>
    translate({}, write, { ...done, rawOutput: { metadata: { filepath: "/w/a", exists } } }).events.at(-1).item.diffs;
  expect(diffsOf(false)).toEqual([{ path: "/w/a", patch: "@@ -0,0 +1,1 @@\n+x", created: true }]);
  expect(diffsOf(true)).toBeUndefined();
});

test("an agent that uses an id again does not overwrite the earlier row", () => {
  const { events } = translate({}, call, done, call, done);
  expect(new Set(events.map(({ item }) => item.id)).size).toBe(2);
});

test("a plan is a reply only if it gets no card, and in a replay it keeps its place", () => {
  const plan = (content) => ({ sessionUpdate: "plan_update", plan: { type: "markdown", planId: "p", content } });
  const { events, translator } = translate({}, plan("Do"), plan("Do it"));
  translator.asking({ toolCallId: "1", kind: "switch_mode", rawInput: { plan: "Do it" } });
  translator.endTurn();
  expect(events).toEqual([]);
  translator.take(plan("Cut sh"));
  translator.endTurn();
  expect(events.at(-1).item).toMatchObject({ kind: "assistant", text: "Cut sh" });

  const replayed = replayedItems([plan("Do it"), call, done], { id: "s", cwd: "/w" }, 0);
  expect(replayed.map(({ text }) => text)).toEqual(["Do it", "ls"]);
});

test("to-dos also come and go as plan updates", () => {
  const plan = { type: "items", planId: "t", entries: [{ content: "tidy", status: "pending" }] };
  const { events } = translate(
    {},
    { sessionUpdate: "plan_update", plan },
    { sessionUpdate: "plan_removed", planId: "t" },
  );
  expect(events.map(({ todos }) => todos)).toEqual([[{ text: "tidy", status: "pending" }], []]);
});

test("a plan's entries are the to-do list", () => {
  const entries = ["completed", "in_progress", "pending"].map((status) => ({ content: status, status }));
  const [{ todos }] = translate({}, { sessionUpdate: "plan", entries }).events;
  expect(todos.map(({ status }) => status)).toEqual(["done", "active", "pending"]);
});

test("an answer is never remembered by the agent, unless it has no other way and the card says so", () => {
  const options = ["allow_always", "reject_always", "allow_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
  expect(permissionReply(options, { type: "allow" }).outcome.optionId).toBe("allow_once");
  expect(permissionReply(options, { type: "deny" }).outcome).toEqual({ outcome: "cancelled" });

  const asked = translate({}).translator.asking({ ...call, rawInput: { command: ["sh", "-c", "a; b"], cwd: "/etc" } });
  expect(permissionRequest("1", asked, options.slice(0, 1))).toMatchObject({
    command: "sh -c 'a; b'",
    input: expect.stringContaining("/etc"),
    note: expect.stringContaining("can't allow this just once"),
    risky: true,
  });
});
