import { expect, test } from "vitest";
import { forkTitle, offerTitle, UNTITLED } from "./title.ts";

function after(state, ...sources) {
  for (const [index, source] of sources.entries()) offerTitle(state, `${source} ${index}`, source);
  return state.title;
}

test("the agent's first title replaces the prompt's, and a person's replaces any", () => {
  expect(after({ title: UNTITLED }, "prompt", "prompt")).toBe("prompt 0");
  expect(after({ title: UNTITLED }, "prompt", "agent", "agent")).toBe("agent 1");
  expect(after({ title: UNTITLED }, "agent", "person", "person", "prompt", "agent")).toBe("person 2");
  expect(after({ title: "Stored with no source" }, "agent")).toBe("Stored with no source");
});

test("a fork's title is like no other, and the title in its copied transcript does not replace it", () => {
  const chats = [{ title: "Fix the cart" }];
  for (const source of [0, 0, 1]) chats.push(forkTitle(chats[source], chats));
  expect(chats.slice(1).map((fork) => after(fork, "prompt", "agent"))).toEqual([
    "Fork: Fix the cart",
    "Fork 2: Fix the cart",
    "Fork 3: Fix the cart",
  ]);
  expect(after(forkTitle({ title: UNTITLED }, []), "prompt")).toBe("prompt 0");
});
