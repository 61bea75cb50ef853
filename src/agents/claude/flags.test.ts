import { expect, test } from "vitest";
import { ChatFlags, captureFlags, compareFlags, mergeFlags } from "./flags.ts";
import { ClaudeArguments } from "./terminal/arguments.ts";

const capture = (...typed) => captureFlags(new ClaudeArguments(typed), "/work");

test("a later command line adds to the lists, replaces single values and repeats nothing", async () => {
  const kept = await capture("--disallowedTools", "Edit", "Write", "--agent", "old", "--restricted");
  const given = await capture("--disallowed-tools=Write", "--disallowedTools", "Bash", "--agent", "new");
  const merged = mergeFlags(kept, given);
  expect(merged.join(" ")).toBe(
    "--disallowedTools=Edit --restricted --disallowedTools=Write --disallowedTools=Bash --agent=new",
  );
  expect(mergeFlags(merged, given)).toEqual(merged);
});

test("later settings keep the earlier deny rules", async () => {
  const settings = (model, ...deny) => capture("--settings", JSON.stringify({ model, permissions: { deny } }));
  const merged = mergeFlags(await settings("a", "Bash", "Edit"), await settings("b", "Edit", "Write"));
  expect(new ChatFlags(merged).settings).toEqual({ model: "b", permissions: { deny: ["Bash", "Edit", "Write"] } });
});

test("an empty list of tools is kept, and is named as a restriction without its value", async () => {
  const kept = await capture("--tools", "", "--mcp-config", '{"mcpServers":{"secret":{}}}', "--ide");
  expect(new ChatFlags(kept).forHost.args).toEqual(["--tools="]);
  expect(compareFlags(kept, []).lacks).toEqual(["--tools"]);
});

test.each([
  ["--disallowedTools A B --ide", "--disallowedTools B C A --restricted --verbose", [], []],
  ["--disallowedTools A B --tools Read", "--disallowedTools A --tools default", ["--disallowedTools", "--tools"], []],
  ["--add-dir a --allowedTools A", "--add-dir a --allowedTools A B", [], ["--allowedTools"]],
  ['--settings {"permissions":{"deny":["A"]}}', '--settings {"permissions":{"deny":["A"]}}', [], []],
  [
    '--settings {"permissions":{"deny":["A"]}}',
    '--settings {"permissions":{"allow":["A"]}}',
    ["--settings"],
    ["--settings"],
  ],
  ["--tools Read", "--tools Read Bash", ["--tools"], []],
  ["--unknown a", "--unknown b", ["--unknown"], []],
])("against %s, a chat with %s lacks %j and is granted %j", async (own, other, lacks, grants) => {
  expect(compareFlags(await capture(...own.split(" ")), await capture(...other.split(" ")))).toEqual({ lacks, grants });
});

test("a file that can't be read is refused under its flag's name", async () => {
  await expect(capture("--mcp-config", "missing.json")).rejects.toThrow(/^--mcp-config takes JSON.*missing\.json/);
});
