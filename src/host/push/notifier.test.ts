import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { SHOWING } from "../../protocol/device.ts";
import { endMessage, requestMessage } from "./messages.ts";
import { Notifier } from "./notifier.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const chatIn = (status, fields = {}) => ({ id: "c", title: "T", status, requests: [], unread: false, ...fields });
const waitingFor = (...ids) =>
  chatIn("waiting", { requests: ids.map((id) => ({ id, kind: "permission", title: id })) });

function rig(last = (_chat, _kind) => undefined) {
  const sent = [];
  const sender = { subscribers: () => ["phone"], post: (_, { kind, request }) => sent.push(request ?? kind) };
  const log = { error: ({ err }) => sent.push(err) };
  const notifier = new Notifier({ sender, timeline: { last, outcome() {} }, news: { set() {} }, log });
  const become = (...chats) => {
    for (const chat of chats) notifier.hear({ type: "chat", chat });
  };
  return { sent, notifier, become, show: (screen, chat = "c") => notifier.screens.set(screen, chat) };
}

test("a screen that falls silent stops holding a request back", () => {
  const { sent, become, show } = rig();
  const screen = {};
  show(screen);
  become(waitingFor("a"));
  for (let round = 0; round < 10; round++) {
    vi.advanceTimersByTime(SHOWING.renewMs);
    show(screen);
  }
  expect(sent).toEqual([]);
  vi.advanceTimersByTime(SHOWING.lapseMs);
  expect(sent).toEqual(["a"]);
});

test("news waits for the last screen, and a finished turn that was read is no news", () => {
  const { sent, become, show } = rig();
  const [desk, phone] = [{}, {}];
  show(desk);
  become(chatIn("running"), chatIn("idle", { unread: true }), chatIn("idle"));
  show(desk, null);
  show(desk);
  show(phone);
  become(chatIn("running"), chatIn("idle", { unread: true }));
  show(desk, "another");
  expect(sent).toEqual([]);
  show(phone, null);
  expect(sent).toEqual(["done"]);
});

test("while a parent works, only what needs a person is pushed of its children", () => {
  const { sent, become } = rig((chat, kind) => {
    if (kind === "user") return { kind, position: 1, by: { kind: chat === "prompted" ? "device" : "agent" } };
    if (kind === "assistant") return { kind, position: 2, text: chat.startsWith("asks") ? "Should I?" : "Fixed." };
  });
  const end = (id, fields = {}) =>
    become(chatIn("running", { id, parent: "c" }), chatIn("idle", { id, parent: "c", unread: true, ...fields }));
  become(chatIn("running"));
  end("done");
  end("asks");
  end("asks and is answered");
  become(chatIn("running", { id: "asks and is answered", parent: "c" }));
  expect(sent).toEqual([]);
  end("failed", { status: "failed", failure: { message: "No." } });
  end("prompted");
  expect(sent.splice(0)).toEqual(["failed", "done"]);

  become(chatIn("idle", { unread: true }));
  expect(sent.splice(0)).toEqual(["done", "question"]);
  end("outlasts its parent");
  expect(sent).toEqual(["done"]);
});

test("each request is announced once, and the notice is settled when none is left", () => {
  const { sent, become } = rig();
  become(waitingFor("a"), waitingFor("a"), waitingFor("a", "b"), waitingFor("b"), chatIn("running"));
  expect(sent).toEqual(["a", "b", "settled"]);
});

test("a new host does not announce a request again, but settles it when its chat is deleted", () => {
  const { sent, become, notifier } = rig();
  notifier.resume(waitingFor("a"), { announced: ["a"], ended: false });
  become(waitingFor("a"));
  notifier.hear({ type: "deleted", id: "c" });
  expect(sent).toEqual(["settled"]);
});

test("a new host goes on holding a request back for a screen that returns", () => {
  const { sent, become, notifier, show } = rig();
  const screen = {};
  notifier.resume(waitingFor("a"));
  become(waitingFor("a"));
  vi.advanceTimersByTime(3_000);
  show(screen);
  vi.advanceTimersByTime(SHOWING.renewMs);
  expect(sent).toEqual([]);
  show(screen, null);
  expect(sent).toEqual(["a"]);
});

test("the longest message fits a push", () => {
  const request = { id: "r".repeat(9_000), kind: "permission", command: "\ud800".repeat(1e6) };
  const message = requestMessage(chatIn("waiting", { title: "\ud800".repeat(200), requests: [request] }), request);
  expect(Buffer.byteLength(JSON.stringify(message))).toBeLessThan(3_900);
});

test("the end of a chat says whether its check passed", () => {
  const passed = chatIn("idle", { autoCheck: { state: "passed" } });
  expect(endMessage(passed, "**Fixed.** Should I drop it?")).toMatchObject({
    kind: "question",
    body: "Asks: Should I drop it?",
  });
  expect(endMessage(passed, "I tried. I give up.")).toMatchObject({ kind: "stuck", body: "Stuck: I give up." });
  expect(endMessage(passed, "Fixed.").body).toBe("Done, and the check passed: Fixed.");
  const failed = chatIn("failed", { failure: { cause: "check", message: "The check failed." } });
  expect(endMessage(failed, "Fixed.").body).toBe("Failed: The check failed.");
});
