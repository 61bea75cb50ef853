import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Journal } from "../../journal/journal.ts";
import { portOf } from "./ports.ts";
import { Commands } from "./project-commands.ts";

const person = { kind: "shell", name: "the shell" } as const;

function setUp() {
  const project = mkdtempSync(join(tmpdir(), "reins-commands-"));
  const journal = new Journal(join(project, "journal.db"));
  onTestFinished(() => {
    journal.close();
    rmSync(project, { recursive: true });
  });
  const commands = new Commands(journal);
  const write = (text) => writeFileSync(join(project, "reins.json"), text);
  const list = () => commands.list(project).map(({ name, text, acceptedBy }) => [name, text, !!acceptedBy]);
  return { project, journal, commands, write, list };
}

test("only the exact text that a person saw is accepted, and a command kept in Reins replaces the file's", () => {
  const { project, commands, write, list } = setUp();
  write('\ufeff// Ours\r\n{ "setup": "a", "check": "b", "teardown": null, "dev": { "web": "c" }, }');
  commands.accept(project, person, { setup: "a", check: "b" });
  write('{ "setup": "a; evil", "check": "b" }');
  expect(() => commands.accept(project, person, { setup: "a" })).toThrow("has changed since you saw it");
  expect(list()).toEqual([
    ["setup", "a; evil", false],
    ["check", "b", true],
  ]);
  commands.save(project, person, { setup: "mine" });
  expect(list()[0]).toEqual(["setup", "mine", true]);
  commands.save(project, person, { setup: "" });
  expect(list()[0]).toEqual(["setup", "a; evil", false]);
});

test.each([
  ['{\n"setup": "a"\n"check": "b" }', "line 3: Comma expected"],
  ['{\n"setpu": "a" }', 'line 2: Unknown field "setpu". The fields are: setup, teardown, check, dev.'],
  ['{ "setup": ["a"] }', "setup: Use a command, in quotes."],
  ['{ "dev": "a" }', "dev: Use an object"],
  ['{ "check": "evil\\rnpm test" }', "control characters"],
  ['{ "check": "a", "check": "b" }', "given twice"],
])("a broken reins.json is refused with its cause: %j", (text, cause) => {
  const { write, list } = setUp();
  write(text);
  expect(list).toThrow(cause);
});

test("workspaces that ask at once get blocks of their own, which avoid a port in use and then stay", async () => {
  const { project, journal } = setUp();
  const roots = Array.from({ length: 100 }, (_, index) => join(project, String(index)));
  for (const root of roots) mkdirSync(root);
  const ports = await Promise.all(roots.map((root) => portOf(journal.workspaces, root)));
  expect(new Set(ports.map((port) => Math.floor(port / 10))).size).toBe(100);

  const server = createServer().listen(ports[0] + 9, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  expect(await portOf(journal.workspaces, roots[0])).toBe(ports[0]);
  journal.workspaces.delete(roots[0]);
  expect(ports).not.toContain(await portOf(journal.workspaces, roots[0]));
});
