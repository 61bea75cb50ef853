import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";

function runningIn(mode) {
  const chat = new SimulatedChat(mode);
  chat.running();
  return chat;
}

const choose = (chat, mode, by = person) => chat.do({ type: "setMode", mode, by });
const refuse = (chat) => chat.do({ type: "changeSettled", change: chat.run.change.id, refused: "no" });

test("widening is journaled only once the agent confirms it", () => {
  const chat = runningIn("ask");
  choose(chat, "full");
  expect(chat.state.mode).toBe("ask");
  chat.confirm();
  expect([...chat.items.values()].at(-1).modeChange).toEqual({ from: "ask", to: "full", cause: "chosen", by: person });
  expect(chat.state.mode).toBe("full");
});

test("a refused widening leaves the mode, and tells the agent that mode again", () => {
  const chat = runningIn("ask");
  choose(chat, "full");
  refuse(chat);
  expect(chat.state.mode).toBe("ask");
  expect(chat.effects).toMatchObject([{ type: "setMode", mode: "ask" }]);
});

test("narrowing is journaled first, and an agent that does not confirm it is ended", () => {
  const chat = runningIn("full");
  choose(chat, "ask");
  expect(chat.state.mode).toBe("ask");
  refuse(chat);
  expect(chat.effectTypes).toEqual(["end"]);
  expect(chat.chat).toMatchObject({ mode: "ask", status: "failed" });
});

test("a late confirmation of a widening that was taken back changes nothing", () => {
  const chat = runningIn("ask");
  choose(chat, "full");
  const widening = chat.run.change.id;
  choose(chat, "ask");
  chat.agent({ type: "mode", mode: "full" });
  chat.do({ type: "changeSettled", change: widening });
  expect(chat.state.mode).toBe("ask");
  chat.confirm();
  expect(chat.state).toMatchObject({ mode: "ask", owner: { run: { change: null } } });
});

test("the agent may narrow by itself, and a wider mode is put back", () => {
  const chat = runningIn("edits");
  chat.agent({ type: "mode", mode: "plan" });
  expect(chat.state).toMatchObject({ mode: "plan", level: "edits" });
  chat.agent({ type: "mode", mode: "edits" });
  expect(chat.state.mode).toBe("plan");
  expect(chat.effects).toMatchObject([{ type: "setMode", mode: "plan" }]);
});

test.each(["full", "plan"])(
  "no prompt goes to an agent that comes up in %s, until it confirms the chat's mode",
  (mode) => {
    const chat = new SimulatedChat("edits");
    chat.send("work");
    chat.agent({ type: "ready", mode, pid: 1 });
    expect(chat.effects).toMatchObject([{ type: "setMode", mode: "edits" }]);
    chat.confirm();
    expect(chat.effectTypes).toEqual(["prompt"]);
  },
);

test("an agent's shell can't widen", () => {
  const chat = new SimulatedChat("plan");
  expect(() => choose(chat, "ask", { kind: "agent", name: "an agent" })).toThrow(/Only a person/);
});
