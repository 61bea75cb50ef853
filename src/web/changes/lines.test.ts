import { expect, test } from "vitest";
import { anchorOf, fileLines, numberedLines, placeInFile, sideBySide, withNeighbours } from "./lines.ts";

test("a split diff pairs removed lines with added ones, and numbers each side by its own file", () => {
  const lines = numberedLines("@@ -1,4 +1,3 @@\n-a\n-b\n+A\n c\n-d\n+D\n@@ -9 +8,2 @@\n x\n+y\n");
  expect(
    sideBySide(lines).map(([old, fresh]) => [old?.oldNumber, old?.text, fresh?.number, fresh?.text].join()),
  ).toEqual(["1,a,1,A", "2,b,,", "3,c,2,c", "4,d,3,D", ",⋯,,⋯", "9,x,8,x", ",,9,y"]);
});

const FILE = "a() {\n  one;\n}\nb() {\n  two;\n}\n";
const commentOn = (number) => anchorOf("f.js", withNeighbours(fileLines(FILE))[number - 1]);

test.each([
  ["has not moved", 5, FILE, "f.js, line 5"],
  ["has moved down", 5, `x\ny\n${FILE}`, "f.js, line 7"],
  ["has moved, and its twin has taken its number", 6, `x\ny\nz\n${FILE}`, "f.js, line 9"],
  ["was saved with CRLF", 2, `x\n${FILE}`.replaceAll("\n", "\r\n"), "f.js, line 3"],
  ["has changed", 5, FILE.replace("two", "three"), "f.js, a line that has since changed"],
  ["is gone, and only its twin is left", 3, "b() {\n  two;\n  x;\n}\n", "f.js, a line that has since changed"],
  ["can't be read", 5, undefined, "f.js, line 5 when I read it"],
])("a comment names its line truly when the line %s", (_what, number, text, place) => {
  expect(placeInFile(commentOn(number), text).place).toBe(place);
});

test("a comment that the first release stored, with no neighbours, follows its line", () => {
  const stored = { key: "f.js, line 5   two;", place: "f.js, line 5", quote: "  two;", order: ["f.js", 5] };
  expect(placeInFile(stored, `x\n${FILE}`).place).toBe("f.js, line 6");
});
