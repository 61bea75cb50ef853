import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import { SimulatedChat } from "../../tests/support/simulated-chat.ts";
import { MIGRATIONS } from "./migrations.ts";

const run = { id: "run", pid: 7, reported: "ask", change: null, attaching: false, outdated: false };
const starting = { ...run, pid: null, reported: null };
const turn = (phase) => ({ id: "prompt", phase, prompted: true });
const requests = [{ request: { id: "request", kind: "permission", title: "A request" }, fingerprint: "" }];
const terminal = { stay: "ui", wrapper: { pid: 2, start: "" }, observed: true, busy: true, leave: null, pending: null };
const queue = [{ id: "prompt", text: "hi", by: { kind: "shell", name: "Shell" } }];

/** Returns a chat that format 1 stored with those fields, once a new host has found it. */
function upgraded(fields, kept) {
  const chat = new SimulatedChat();
  const { owner, settings, trusted, ...unchanged } = chat.state;
  const idle = { model: "opus", effort: null, run: null, turn: null, terminal: null, held: false };
  const db = new DatabaseSync(":memory:");
  db.exec(MIGRATIONS[0]);
  const insert = db.prepare("INSERT INTO chats (id, seq, active, state) VALUES ('chat', 1, 1, ?)");
  insert.run(JSON.stringify({ ...unchanged, ...idle, ...fields }));
  for (const migration of MIGRATIONS.slice(1)) db.exec(migration);
  const state = JSON.parse(db.prepare("SELECT state FROM chats").get().state);
  db.close();
  expect(Object.keys(state)).toEqual(expect.arrayContaining(Object.keys(JSON.parse(JSON.stringify(chat.state)))));
  chat.state = state;
  chat.items.set("prompt", { id: "prompt", kind: "user", text: "hi" });
  chat.do({ type: "recover", kept });
  return chat;
}

test.each([
  // Name, stored fields, whether the keeper holds the run, status, last effect
  ["at rest", {}, false, "idle", undefined],
  ["starting for a prompt", { run: starting, turn: turn("unsent") }, true, "running", "launch"],
  ["starting to resume a turn", { run: starting, turn: turn("sent") }, true, "running", "launch"],
  ["attaching", { run: { ...run, attaching: true }, turn: turn("sent") }, true, "running", "attach"],
  ["idle with a process", { run }, true, "idle", "attach"],
  ["waiting", { run, turn: turn("sent"), requests }, true, "waiting", "attach"],
  ["waiting, its process gone", { run, turn: turn("sent"), requests, agentSessionId: "s" }, false, "waiting", "end"],
  ["working, its process gone", { run, turn: turn("sent") }, false, "failed", "end"],
  ["stopping", { run, turn: turn("stopping") }, true, "idle", "end"],
  ["parked", { turn: turn("parked"), requests }, false, "waiting", undefined],
  ["held with a queue", { held: true, queue }, false, "running", "launch"],
  ["held with a prompt to send again", { held: true, turn: turn("unsent") }, false, "running", "launch"],
  ["in a terminal", { terminal }, false, "running", undefined],
])("a format 1 chat that was %s goes on", (_, fields, kept, status, effect) => {
  const chat = upgraded(fields, kept);
  expect(chat.chat).toMatchObject({ status, model: "opus", mode: "ask" });
  expect(chat.effectTypes.at(-1)).toBe(effect);
  if (fields.terminal) expect(chat.state.owner).toMatchObject({ kind: "terminal", session: { id: "ui" } });
});
