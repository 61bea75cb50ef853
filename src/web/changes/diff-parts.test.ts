import { expect, test } from "vitest";
import { withContext } from "./context-lines.ts";
import { fileLines } from "./lines.ts";
import { fromFolder, treeOf } from "./tree.ts";
import { wordMarks } from "./word-marks.ts";

test("more lines appear on both sides of a gap, with their old numbers, and never twice", () => {
  const file = fileLines("a\nb\nnew\nc\nd\ne\nf\ng\nH\ni\n");
  const patch = "@@ -2,2 +2,3 @@\n b\n+new\n c\n@@ -7,2 +8,2 @@\n g\n-h\n+H\n";
  const drawn = (...counts) =>
    withContext(patch, new Map(counts.entries()), file)
      .map(({ gap, text, oldNumber = "" }) => (gap ? `(${gap.hidden})` : text + oldNumber))
      .join(" ");
  expect(drawn()).toBe("(1) b2 new c3 (3) g7 h8 H (1)");
  expect(drawn(0, 1)).toBe("(1) b2 new c3 d4 (1) f6 g7 h8 H (1)");
  expect(drawn(20, 20, 20)).toBe("(0) a1 b2 new c3 d4 e5 f6 (0) g7 h8 H i9");
});

test("changed words are marked, but not those of a line that was replaced", () => {
  const marked = (text, other) => wordMarks(text, other).map((mark) => text.slice(...mark));
  expect(marked("let größe = new big(😀);", "let size = old small(😁);")).toEqual(["größe", "new big", "😀"]);
  expect(marked("return total;", "if (x) throw error")).toEqual([]);
});

test("the tree joins lone folders, and a path can be told from the chat's folder", () => {
  const [a, b] = [{ path: "a" }, { path: "src/web/b" }];
  expect(treeOf([a, b])).toEqual([
    { name: "src/web", children: [{ name: "b", file: b }] },
    { name: "a", file: a },
  ]);
  expect(["src/web/b", "src/c", "d"].map((path) => fromFolder("src/web/", path))).toEqual(["b", "../c", "../../d"]);
});
