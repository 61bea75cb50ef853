import { expect, test } from "vitest";
import { findingAnchor, findingPath } from "./finding-comments.ts";

test("a finding goes to the line that it quotes, and keeps its place if there is none", () => {
  const place = (finding) => findingAnchor("a.js", finding, "one\r\n  two\r\nthree\r\n  two\r\n").place;
  expect(place({ line: 1, code: "two" })).toBe("a.js, line 2");
  expect(place({ line: 5, code: "two" })).toBe("a.js, line 4");
  expect(place({ line: 99, code: "gone" })).toBe("a.js, line 99");
  expect(place({})).toBe("a.js");
  expect(["/app/a.js", "./a.js"].map((path) => findingPath({ path, text: "" }, "/app"))).toEqual(["a.js", "a.js"]);
});
