import { expect, test } from "vitest";
import { combine } from "./combine.ts";

test.each([
  ["changes apart", "Abcde", "abcdE", "AbcdE"],
  ["an insertion and a removal", "aXYbcde", "abce", "aXYbce"],
  ["the same change, and one more", "aBcdE", "aBcde", "aBcdE"],
  ["the same line", "aBcde", "aXcde", undefined],
  ["adjacent lines", "aBcde", "abCde", undefined],
  ["insertions at one place", "aXbcde", "aYbcde", undefined],
  ["a change inside a removal", "ae", "abCde", undefined],
])("combining %s", (_, mine, theirs, expected) => {
  const lines = (letters) => letters && [...letters].join("\n");
  expect(combine(lines("abcde"), lines(mine), lines(theirs))).toBe(lines(expected));
  expect(combine(lines("abcde"), lines(theirs), lines(mine))).toBe(lines(expected));
});
