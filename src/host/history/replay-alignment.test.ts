import { expect, test } from "vitest";
import { alignReplay } from "./replay-alignment.ts";

/** In a replay, a word in capitals is a tool call, one with a full stop is a reply, and any other is a prompt. */
function aligned(known: string[], replay: string[]) {
  const prompts = known.map((text, index) => ({ id: `known-${index}`, text }));
  const items = replay.map((text) => ({
    id: text,
    text,
    kind: text === text.toUpperCase() ? "tool" : text.endsWith(".") ? "assistant" : "user",
  }));
  return alignReplay(items, { prompts, has: (id) => id === "SEEN" }).map(({ id }) => id);
}

test("the timeline's own turns add nothing", () => {
  expect(aligned(["a", "b"], ["a", "SEEN", "UNSEEN", "one.", "b", "two."])).toEqual(["known-0", "SEEN", "known-1"]);
});

test("the same words, typed once more elsewhere, are a new turn", () => {
  expect(aligned(["go", "go"], ["go", "go", "go", "RUN", "done."]).slice(-3)).toEqual(["go", "RUN", "done."]);
  expect(aligned(["go", "go"], ["go", "go"])).toEqual(["known-0", "known-1"]);
});

test("new turns follow the timeline's last prompt, even if the agent does not replay that one", () => {
  expect(aligned(["a", "/status"], ["a", "b", "two."])).toEqual(["known-0", "known-1", "b", "two."]);
});

test("a prompt that the agent has reworded does not come twice", () => {
  expect(aligned(["/init", "b"], ["write a guide", "one.", "b"])).toEqual(["known-1"]);
});
