import { expect, test } from "vitest";
import { draftCommitMessage, squashMessage } from "./commit-message.ts";

test("a commit message is drafted from the requests, or else from the files", () => {
  expect(draftCommitMessage(["could you fix the total in cart.js? It is off by one."], ["cart.js"])).toBe(
    "Fix the total in cart.js",
  );
  expect(draftCommitMessage(["Add a cart", "parseDate needs a test."], ["a", "b"])).toBe(
    "Add a cart\n\n- parseDate needs a test",
  );
  expect(draftCommitMessage([], ["a", "b"])).toBe("Update 2 files");
  expect(draftCommitMessage(["Add a cart"], ["cart.js", "my-notes.txt"])).toBe("Add a cart");
  expect(draftCommitMessage(["word ".repeat(30)], ["a"])).toMatch(/^Word( word){13}…$/);
});

test("a squash keeps a single commit's message, and lists several under the title", () => {
  expect(squashMessage("Title", ["One\n\nWhy"])).toBe("One\n\nWhy");
  expect(squashMessage("add a cart", ["One\n\nWhy", "Two"])).toBe("Add a cart\n\n- One\n- Two");
});
