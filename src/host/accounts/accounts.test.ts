import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { accountUsage } from "../../protocol/account.ts";
import { readConfig } from "../settings/config.ts";
import { carrySessions } from "./carry-session.ts";

const root = mkdtempSync(join(tmpdir(), "reins-accounts-"));
afterAll(() => rmSync(root, { recursive: true }));

test("a session replaces its older copy, and work that was done in the other folder is kept", async () => {
  const [a, b] = ["a", "b"].map((name) => ({ root: join(root, name), of: async () => [join(root, name, "s")] }));
  const held = () => readdirSync(b.root).map((name) => readFileSync(join(b.root, name), "utf8"));
  async function carry(text) {
    writeFileSync(join(a.root, "s"), text);
    await carrySessions(a, b, [{ id: "s", cwd: root }]);
  }
  mkdirSync(a.root);
  await carry("one");
  await carry("one two");
  expect(held()).toEqual(["one two"]);
  writeFileSync(join(b.root, "s"), "one two elsewhere");
  await carry("one two three");
  expect(held().sort()).toEqual(["one two elsewhere", "one two three"]);
});

test.each([
  ['{ "work": { "KEY": hunter2 } }', /line 1: Invalid symbol\. /],
  ['{ "work": { "KEY=hunter2": "" } }', /accounts\.work: Give each variable/],
  ['{ "default": { "KEY": "hunter2" } }', /host's own environment/],
])("a mistake in the accounts is named, with no value: %s", (accounts, cause) => {
  const file = join(root, "config.json");
  writeFileSync(file, `{ "agents": { "claude": { "accounts": ${accounts} } } }`);
  expect(() => readConfig(file)).toThrow(cause);
  expect(() => readConfig(file)).not.toThrow(/hunter2/);
});

test("each account has the latest that any of its chats heard", () => {
  const chat = (account, used, resetsAt) => ({
    agent: "claude",
    account,
    subscription: { windows: [{ name: "5-hour", used, resetsAt }] },
  });
  const chats = [
    chat("work", 0.2, 9),
    chat("work", 0.4, 9),
    chat("work", 0.9, 8),
    chat("old", 1, 3),
    chat(undefined, 1, 9),
  ];
  expect(accountUsage(chats, 5)).toMatchObject([
    { account: "default", windows: [{ used: 1 }] },
    { account: "work", windows: [{ used: 0.4 }] },
  ]);
});
