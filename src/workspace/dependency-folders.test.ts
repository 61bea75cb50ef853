import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkout } from "../../tests/support/checkout.ts";
import { editsIn } from "./dependency-folders.ts";

function installed(files) {
  const folder = checkout(mkdtempSync(join(tmpdir(), "reins-dependencies-")));
  onTestFinished(() => rmSync(folder.cwd, { recursive: true }));
  const write = (names) => names.map((name) => folder.write(name, `${Math.random()}`));
  const clock = () => write(["clock"]) && statSync(join(folder.cwd, "clock")).ctimeMs;
  /** Returns a time between all that has been written and all that will be, by the disk's own clock. */
  function mark() {
    const at = Math.ceil(clock()) + 1;
    while (clock() < at + 2);
    return at;
  }
  write(files);
  return { ...folder, write, mark, edits: (...args) => editsIn(folder.cwd, ...args) };
}

test("what is edited, added or moved in after set-up counts, and tools' caches and links do not", async () => {
  const inside = (names) => names.map((name) => `node_modules/${name}`);
  const { sh, write, mark, edits } = installed([...inside(["a/i.js", "a/same.js", "b/linked.js"]), "own/i.js", "note"]);
  const at = mark();
  write(inside([".cache/x", ".vite/deps/x.js", ".package-lock.json", "a/__pycache__/x.pyc"]));
  sh("ln node_modules/b/linked.js elsewhere; ln -s a node_modules/link");
  expect(await edits("node_modules/", { at })).toEqual([]);
  write(inside(["a/i.js", "b/new.js"]));
  sh("mv own note node_modules");
  expect(await edits("node_modules/", { at })).toEqual(inside(["a/i.js", "b/new.js", "note", "own/i.js"]));
});

test("an edit outlives another set-up, a long list names packages, and a new package is no patch", async () => {
  const { write, mark, edits } = installed(["vendor/a/kept", "vendor/a/replaced"]);
  const first = mark();
  write(["vendor/a/kept", "vendor/a/replaced"]);
  const gaps = [[first, mark()]];
  write(["vendor/a/replaced"]);
  const at = mark();
  expect(await edits("vendor/", { at, gaps })).toEqual(["vendor/a/kept"]);
  write(Array.from({ length: 30 }, (_, index) => `vendor/b/${index}`));
  expect(await edits("vendor/", { at, gaps })).toEqual(["vendor/a/", "vendor/b/"]);
  expect(await edits("vendor/", { at, gaps }, { onlyPatches: true })).toEqual(["vendor/a/kept"]);
});

test("a target folder is build output only beside a build's manifest", async () => {
  const { write, mark, edits } = installed(["rust/Cargo.toml"]);
  const at = mark();
  write(["rust/target/app", "target/notes"]);
  expect([await edits("rust/target/", { at }), await edits("target/", { at })]).toEqual([[], ["target/notes"]]);
});
