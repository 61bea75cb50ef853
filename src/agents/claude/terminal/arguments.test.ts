import { expect, test } from "vitest";
import { ClaudeArguments } from "./arguments.ts";

const of = (line) => new ClaudeArguments(line.split(" "));

test.each([
  ["mcp list", true],
  ["--verbose doctor", true],
  ["-cp hello", true],
  ["--model opus --print", true],
  ["--name update", false],
  ["--append-system-prompt -p", false],
  ["-- --print", false],
  ["hello doctor", false],
])("`claude %s` passes through: %s", (line, passes) => {
  expect(of(line).passesThrough).toBe(passes);
});

test.each([
  ["hello", undefined],
  ["--allow-dangerously-skip-permissions", undefined],
  ["--dangerously-skip-permissions", "full"],
  ["--dangerously-skip-permissions --permission-mode plan", "plan"],
  ["--permission-mode plan --permission-mode=acceptEdits", "edits"],
  ["--permission-mode dontAsk", "ask"],
  ["--permission-mode manual", "ask"],
])("`claude %s` names the mode %s", (line, mode) => {
  expect(of(line).mode).toBe(mode);
});

test("a prompt stays a prompt when the flag before it is taken out", () => {
  const kept = of("--add-dir a --permission-mode plan hello --verbose").without("--permission-mode");
  expect(kept).toEqual(["hello", "--add-dir", "a", "--verbose"]);
});

test("a chat keeps the flags, but not the prompt, the session or the mode", () => {
  const first = of("-rabc --verbose hello --add-dir a b -w tree --new-flag x --dangerously-skip-permissions -- more");
  expect(first.value("--resume")).toBe("abc");
  expect(first.chatFlags().flatMap(({ words }) => words)).toEqual("--verbose --add-dir a b --new-flag x".split(" "));
  expect(first.firstProcessOnly().without().join(" ")).toBe(
    "hello -rabc -w tree --dangerously-skip-permissions -- more",
  );
});
