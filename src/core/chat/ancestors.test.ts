import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { startingMode } from "../modes.ts";
import { ancestorsBelow, startBelow } from "./ancestors.ts";

const setMode = (chat, mode, seconds?) => chat.do({ type: "setMode", mode, by: person, seconds });

function family(parentMode, childMode, agent = "claude") {
  const [parent, child] = [new SimulatedChat(parentMode), new SimulatedChat(childMode)];
  child.state = { ...child.state, agent, ancestors: ancestorsBelow(parent.state) };
  child.host = { stateOf: () => parent.state };
  const narrow = (mode, seconds?) => {
    setMode(parent, mode, seconds);
    child.do({ type: "tick" });
  };
  return { parent, child, narrow };
}

test.each([
  ["edits", "full", "claude", { mode: "edits", level: "edits" }],
  ["full", "edits", "claude", { mode: "edits", level: "edits" }],
  ["full", undefined, "claude", { mode: "ask", level: "ask" }],
  ["plan", "full", "claude", { mode: "plan", level: "ask" }],
  ["auto", "full", "claude", { mode: "auto", level: "auto" }],
  ["auto", "full", "opencode", { mode: "edits", level: "edits" }],
])("below a parent in %s, the saved default %s gives %s no more than that", (mode, saved, agent, expected) => {
  const start = startBelow(new SimulatedChat(mode).state, agent, { how: "new", saved });
  expect(startingMode(start)).toMatchObject(expected);
});

test("a working child is told of its parent's narrowing, and is not widened with it", () => {
  const { child, narrow } = family("full", "full");
  child.running();
  narrow("edits");
  expect(child.effects).toMatchObject([{ type: "setMode", mode: "edits" }]);
  child.confirm();
  narrow("full");
  expect(child.state.mode).toBe("edits");
  narrow("plan");
  expect(child.state).toMatchObject({ mode: "plan", level: "edits" });
});

test("a child in Plan stays there, and its plan leads to no more than its parent has", () => {
  const { child, narrow } = family("full", "full");
  setMode(child, "plan");
  narrow("ask");
  expect(child.state).toMatchObject({ mode: "plan", level: "ask" });
});

test("what a person grants a child holds until the parent is next narrowed, even while that is unconfirmed", () => {
  const { child, narrow } = family("edits", "ask");
  setMode(child, "auto");
  child.running();
  expect(child.state.mode).toBe("auto");
  setMode(child, "full");
  narrow("ask");
  child.confirm();
  expect(child.state.mode).toBe("ask");
});

test("a child takes a deadline that its parent gets later, and keeps it without the parent", () => {
  const { parent, child, narrow } = family("ask", "ask");
  narrow("full", 3600);
  setMode(child, "full", 3600);
  narrow("full", 60);
  expect(child.state.timeLimits).toEqual(parent.state.timeLimits);
  child.host = {};
  child.now += 61_000;
  child.do({ type: "tick" });
  expect(child.state.mode).toBe("ask");
});
