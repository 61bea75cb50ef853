import { expect, test, vi } from "vitest";
import { runsOnFirstUse } from "./first-use.ts";

test("calls that come before the code has loaded reach the run in order, before it can emit", async () => {
  const seen = [];
  class Run {
    constructor() {
      queueMicrotask(() => seen.push("first chance to emit"));
    }
    prompt = ({ text }) => seen.push(text);
    setMode = async () => Promise.reject(new Error("No such mode."));
    end = async () => void seen.push("end");
  }
  const start = runsOnFirstUse(async () => Run);
  const run = start({}, {}, () => {});
  run.prompt({ text: "one" });
  const refused = run.setMode("full");
  await run.end();
  await expect(refused).rejects.toThrow("No such mode.");
  expect(seen).toEqual(["one", "end", "first chance to emit"]);
  expect(run.detach).toBeUndefined();
  expect(start({}, {}, () => {})).toBeInstanceOf(Run);
});

test("a run whose code can't be loaded exits with the reason, and can be ended", async () => {
  const emit = vi.fn();
  const run = runsOnFirstUse(() => Promise.reject(new Error("A file is missing.")))({}, {}, emit);
  run.prompt({ text: "one" });
  await expect(run.setMode("full")).rejects.toThrow("A file is missing.");
  await run.end();
  expect(emit.mock.calls).toEqual([[{ type: "exited", failure: { cause: "agent", message: "A file is missing." } }]]);
});
