import { expect, test } from "vitest";
import { SimulatedChat } from "../../tests/support/simulated-chat.ts";
import { planCeiling, requireMaySend } from "./roles.ts";

const approver = { kind: "device", name: "Phone", role: "approve" };

test.each(["/config a=b", " \n/permissions", "\ufeff/deploy now", "/plugin:skill\nx", "/ config", "/Compact"])(
  "approve can't send %j",
  (prompt) => {
    expect(() => requireMaySend(approver, prompt)).toThrow("Approve role");
    expect(() => requireMaySend({ ...approver, role: "full" }, prompt)).not.toThrow();
  },
);

test.each(["/compact keep the API", "/clear", "/etc/hosts is wrong", "what does /config do?", ""])(
  "approve can send %j",
  (prompt) => expect(() => requireMaySend(approver, prompt)).not.toThrow(),
);

test("a narrower mode that a terminal has yet to take bounds a plan's approval", () => {
  const pending = (mode) => ({ level: "edits", owner: { kind: "terminal", session: { pending: { mode } } } });
  expect(["ask", "plan", "full"].map((mode) => planCeiling(pending(mode)))).toEqual(["ask", "edits", "edits"]);
});

test("an approval that is delivered late does not undo a narrowing since", () => {
  const chat = new SimulatedChat("full");
  const choose = (mode) => {
    chat.do({ type: "setMode", mode, by: { kind: "shell", name: "Shell" } });
    chat.confirm();
  };
  chat.running();
  choose("plan");
  const request = { id: "p", kind: "plan", title: "A plan", plan: "x" };
  chat.ask(request);
  chat.do({ type: "answer", requestId: "p", answer: { type: "allow" }, by: approver });
  choose("ask");
  chat.agent({ type: "request", request, fingerprint: "p", stillOpen: true });
  expect(chat.effects).toContainEqual(
    expect.objectContaining({ type: "answer", answer: { type: "allow", mode: "ask" } }),
  );
});
