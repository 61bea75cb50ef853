import { expect, test } from "vitest";
import { Calls } from "./calls.ts";
import { Translator } from "./translator.ts";

const stream = (event) => ({ type: "stream_event", parent_tool_use_id: null, event });
const start = (id) => stream({ type: "message_start", message: { id } });
const block = (...pieces) => [
  stream({ type: "content_block_start" }),
  ...pieces.map((text) => stream({ type: "content_block_delta", delta: { type: "text_delta", text } })),
];
const whole = (id, ...content) => ({
  type: "assistant",
  parent_tool_use_id: null,
  message: { id, content, usage: {} },
});
const text = (text) => ({ type: "text", text });

function translate(messages) {
  const translator = new Translator("/work");
  return messages.flatMap((message) => translator.translate(message));
}

const rows = (messages) => [
  ...new Map(translate(messages).flatMap(({ item }) => (item ? [[item.id, item]] : []))).values(),
];

test("streamed messages and stored ones give the same rows", () => {
  const call = { type: "tool_use", id: "t1", name: "Read", input: { file_path: "/work/a.txt" } };
  const stored = [whole("m", text("\nab")), whole("m", call), whole("m", text("c"))];
  const live = [start("m"), ...block("\n"), ...block("\n", "a", "b"), stored[0], stored[1], ...block("c"), stored[2]];
  expect(rows(live)).toEqual(rows(stored));
  expect(rows(live).map((row) => row.text)).toEqual(["\nab", "Read a.txt", "c"]);
  expect(translate(live).flatMap((event) => event.text ?? [])).toEqual(["\na", "b", "c"]);
});

test("a stream that breaks off keeps its text and stops streaming", () => {
  expect(rows([start("m"), ...block("a", "b"), start("n")])).toEqual([{ id: "m-0", kind: "assistant", text: "ab" }]);
});

test("unknown messages, blocks and tools do no harm", () => {
  const unknown = [{ type: "novel" }, { type: "system", subtype: "novel" }, stream({ type: "novel" })];
  const message = whole("m", { type: "novel" }, { type: "tool_use", id: "t", name: "constructor", input: { a: 1 } });
  expect(rows([...unknown, message])).toMatchObject([
    { category: "other", text: "Use constructor", input: '{\n  "a": 1\n}' },
  ]);
});

test("a rate limit is reported in milliseconds, and lifted", () => {
  const limit = (status) => ({ type: "rate_limit_event", rate_limit_info: { status, resetsAt: 5 } });
  expect(translate(["allowed_warning", "rejected", "allowed"].map(limit)).map((event) => event.rateLimit)).toEqual([
    { status: "warning", resetsAt: 5000 },
    { status: "reached", resetsAt: 5000 },
    null,
  ]);
});

test("a wake-up that Claude Code keeps itself says so", () => {
  const calls = new Calls("/project", new Map());
  calls.begin("call", "ScheduleWakeup", { reason: "CI" }, null);
  expect(calls.results({ message: { content: [{ tool_use_id: "call", content: "Scheduled" }] } })).toMatchObject([
    { item: { status: "done", text: expect.stringMatching(/^Wake-up: CI \(not kept by Reins/) } },
  ]);
});
