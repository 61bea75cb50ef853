import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SimulatedChat } from "../../tests/support/simulated-chat.ts";
import { Journal } from "./journal.ts";

const call = (status) => ({ id: "call", kind: "tool", tool: "Bash", text: "Run", command: "rm -r build", status });

function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "reins-ledger-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const journal = new Journal(join(folder, "journal.db"));
  const chat = new SimulatedChat("ask");
  chat.running();
  /** Journals these items while the agent reports that mode. */
  const commit = (reported, ...items) => {
    const state = { ...chat.state, owner: { ...chat.state.owner, run: { ...chat.run, reported } } };
    journal.commit(journal.chat("chat"), { state, items, queued: [], effects: [] }, 1);
  };
  commit("ask");
  return { journal, commit, entry: () => journal.ledger.page("chat").entries[0] };
}

test("a call that outlasts a spell of wider access is not said to have run in the narrow mode alone", () => {
  const { commit, entry } = setUp();
  commit("ask", call("running"));
  commit("full");
  commit("edits");
  commit("ask");
  commit("ask", call("done"));
  expect(entry()).toMatchObject({ mode: "ask", laterMode: "full", why: expect.stringContaining("then Full access") });
});

test("a call that began unseen stays unknown when a process ends it", () => {
  const { journal, commit, entry } = setUp();
  journal.append("chat", journal.chat("chat"), [{ ...call("running"), at: 0 }]);
  commit("full", call("done"));
  expect([entry().basis, entry().mode]).toEqual(["unknown", undefined]);
});

test("a call that ran although its request was withdrawn is not called undecided", () => {
  const { commit, entry } = setUp();
  const request = { id: "call", kind: "permission", title: "Run" };
  const outcome = { type: "withdrawn", reason: "The agent no longer needs an answer.", at: 1 };
  commit("ask", call("running"), { id: "request-call", kind: "request", text: "Run", request, outcome });
  expect(entry().basis).toBe("undecided");
  commit("ask", call("done"));
  expect(entry()).toMatchObject({ basis: "unknown", why: expect.stringContaining("ran with no answer") });
});
