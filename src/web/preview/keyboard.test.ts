import { expect, test } from "vitest";
import { editsBetween } from "./keyboard.tsx";

test.each([
  ["hel", "hell", ["l"]],
  ["teh", "the ", ["Backspace", "Backspace", "he "]],
  ["a😀", "a", ["Backspace"]],
  ["ni", "你", ["Backspace", "Backspace", "你"]],
  ["a", "a\n", ["Enter"]],
])("a keyboard that turns %j into %j types the same into the page", (before, after, expected) => {
  expect(editsBetween(before, after).map((edit) => edit.key ?? edit.text)).toEqual(expected);
});
