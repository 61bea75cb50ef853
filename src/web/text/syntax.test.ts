import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import { expect, test } from "vitest";
import { parseFileReference } from "./file-reference.ts";
import { fenceMath } from "./math-syntax.ts";
import { agentSyntax } from "./syntax.ts";

const html = (text) =>
  renderToStaticMarkup(
    createElement(ReactMarkdown, { remarkPlugins: [agentSyntax], urlTransform: (url) => url }, fenceMath(text)),
  );
const all = (text, pattern) => [...html(text).matchAll(pattern)].map(([, found]) => found.trim());

test.each([
  ["so $a_1 * b_2 * c$, and \\(\\{x\\}\\) or $$y$$.", ["a_1 * b_2 * c", "\\{x\\}", "y"]],
  ["$5 and $10", []],
  ["$5-$10, US$5 or 6$, and $20 (or 20$)", []],
  ["$HOME/$USER and $(pwd)/$(date)", []],
  ["`$a$` and \\$b\\$ and $5 for `$c`", []],
  ["$5 buys $n$ of them", ["n"]],
  ["see \\[1\\]", []],
  ["$$\na\n- b\n=\nc\n$$", ["a\n- b\n=\nc"]],
  ["- Sum:\n  \\[ a_1 \\]\n- Next", ["a_1"]],
  ["$$a$$ and $$b$$", ["a", "b"]],
  ["```sh\n$$\na\n$$\n```", []],
  ["$$\nnever closed", []],
])("the maths in %j is %j", (text, formulas) => {
  expect(all(text, /(?:data-math="|language-math">)([^"<]*)/g)).toEqual(formulas);
});

test.each([
  ["At src/cart.js:2, (cart.js:3-5) and **`a/b.ts`**.", ["src/cart.js:2", "cart.js:3-5", "a/b.ts"]],
  ["[`a/b.ts:1`](a/b.ts#L1)", ["a/b.ts#L1"]],
  ["`Math.max` `and/or` 12:30 localhost:3000 example.com:80 127.0.0.1:80 `cat a/b.ts` `a/*.ts`", []],
  ["https://example.com/a.js:2", ["https://example.com/a.js:2"]],
])("the links in %j are %j", (text, links) => {
  expect(all(text, /href="([^"]*)/g)).toEqual(links);
});

test("a single line break and a bare <br> break the line, and other HTML stays text", () => {
  expect(html("~1\n~2<br>c<br onclick=x>`<br>`")).toBe(
    "<p>~1<br/>\n~2<br/>\nc&lt;br onclick=x&gt;<code>&lt;br&gt;</code></p>",
  );
});

test.each([
  ["cart.js:2:7", { path: "cart.js", line: 2 }],
  ["./src/my%20cart.js#L2-L9", { path: "src/my cart.js", line: 2, lastLine: 9 }],
  ["file:///shop/src/../a.md#usage", { path: "a.md" }],
  ["/shop/src/", { path: "src" }],
  ["/shopping/a.js", undefined],
  ["src/../../a.js", undefined],
  ["~/a.js", undefined],
  ["//example.com/a.js", undefined],
  ["javascript:void(0)", undefined],
  ["#usage", undefined],
])("the address %s is the place %j", (address, place) => {
  expect(parseFileReference(address, "/shop")).toEqual(place);
});
