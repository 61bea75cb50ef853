import { expect, test } from "vitest";
import { gistOf, toneOf } from "./gist.ts";

test.each([
  ["## Summary\r\n\r\n**All 48 tests pass.** See [`a.ts`](a.ts).", "All 48 tests pass. See a.ts.", "report"],
  ["Tests pass.\n\nWould you like me to commit?", "Tests pass.", "report"],
  ["Changed:\n- one\n- two\n```ts\nwhy?\n```", "Changed: one · two", "report"],
  ["I couldn't find any other uses, so it is gone.", "I couldn't find any other uses, so it is gone.", "report"],
  ["I tried three fixes. I'm giving up on the flaky test.", "I'm giving up on the flaky test.", "stuck"],
  [
    "It is ready. Should I drop the `age` column?\n\n1. Yes\n2. No\n3. Later",
    "Should I drop the age column?",
    "question",
  ],
  ["迁移已完成。要删除这一列吗？", "要删除这一列吗？", "question"],
  [`${"Some words. ".repeat(9_000)}Which one?`, "Which one?", "question"],
  ["```\nonly code", "", "report"],
])("the gist of reply %# is its most telling sentence", (reply, gist, tone) => {
  expect([gistOf(reply), toneOf(gistOf(reply))]).toEqual([gist, tone]);
});

test("a long gist is cut between characters, and a long question keeps its end", () => {
  expect(gistOf("😀".repeat(500))).toBe(`${"😀".repeat(199)}…`);
  expect(toneOf(gistOf(`${"so ".repeat(200)}which?`))).toBe("question");
});
