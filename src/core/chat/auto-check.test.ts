import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { isAtRest } from "./activity.ts";

const end = (chat, type = "done") => chat.agent({ type: "turnEnded", turn: chat.turn.id, end: { type } });
const attemptOf = (chat) => chat.state.autoCheck.attempt?.id;
const report = (chat, exitCode, attempt = attemptOf(chat)) =>
  chat.do({ type: "checked", attempt, outcome: { exitCode, output: "1 failed" } });
const authors = (chat) => [...chat.items.values()].filter(({ kind }) => kind === "user").map(({ by }) => by.kind);

function working(mode = "edits") {
  const chat = new SimulatedChat(mode);
  chat.do({ type: "setCheck", choice: { command: "npm test", rounds: 2, by: person }, by: person });
  chat.running();
  return chat;
}

test("a failure goes back once for each round, whatever is repeated, and then fails the chat", () => {
  const chat = working();
  for (const round of [1, 2]) {
    end(chat);
    const attempt = attemptOf(chat);
    expect(chat.chat.status).toBe("running");
    chat.do({ type: "recover", kept: false });
    expect(isAtRest(chat.state)).toBe(false);
    report(chat, 1, attempt);
    report(chat, 1, attempt);
    expect(chat.items.get(chat.turn.id).text).toMatch(new RegExp(`round ${round} of 2.*npm test.*1 failed`, "s"));
    chat.agent({ type: "ready", mode: "edits", pid: 1 });
  }
  end(chat);
  report(chat, 1);
  expect(authors(chat)).toEqual(["device", "reins", "reins"]);
  expect(chat.chat).toMatchObject({ status: "failed", unread: true, failure: { cause: "check", detail: "1 failed" } });

  chat.do({ type: "retry", by: person });
  expect(chat.chat).toMatchObject({ status: "running", failure: null, autoCheck: { state: "running", round: 0 } });
  report(chat, 0);
  expect(chat.chat).toMatchObject({ status: "idle", autoCheck: { state: "passed" } });
});

test("a person's message ends the check, starts at once, and gets all the rounds", () => {
  const chat = working();
  end(chat);
  report(chat, 1);
  end(chat);
  const attempt = attemptOf(chat);
  const id = chat.send("also this");
  report(chat, 1, attempt);
  expect(chat.turn.id).toBe(id);
  expect(chat.chat.autoCheck).toMatchObject({ state: "unchecked", round: 0 });
});

test("the check waits for queued messages and subagents", () => {
  const chat = working();
  chat.send("next");
  end(chat);
  chat.agent({ type: "tasks", tasks: [{ id: "task", title: "Look", kind: "subagent" }] });
  end(chat);
  expect(attemptOf(chat)).toBeUndefined();
  chat.agent({ type: "tasks", tasks: [] });
  expect(chat.chat.autoCheck.state).toBe("running");
});

test.for([
  { type: "interrupt" },
  { type: "archive", archived: true },
  { type: "beginMaintenance", id: "job", job: "rewind" },
  { type: "toTerminal", id: "terminal", now: true, by: person },
  { type: "setCheck", by: person },
])("$type ends the check, and its late result does nothing", (input) => {
  const chat = working();
  end(chat);
  const attempt = attemptOf(chat);
  chat.do(input);
  report(chat, 1, attempt);
  expect(chat.state.autoCheck?.attempt).toBeUndefined();
  expect(authors(chat)).toEqual(["device"]);
  expect(chat.chat.failure).toBeNull();
});

test.for([
  ["edits", "stopped"],
  ["plan", "done"],
])("nothing is checked in %s after a turn that is %s", ([mode, type]) => {
  const chat = working(mode);
  end(chat, type);
  expect(chat.chat).toMatchObject({ status: "idle", autoCheck: { state: "unchecked" } });
});

test("a chat that is halted during its check can be discarded", () => {
  const chat = working();
  end(chat);
  chat.do({ type: "halt" });
  expect(isAtRest(chat.state)).toBe(true);
  expect(attemptOf(chat)).toBeUndefined();
});
