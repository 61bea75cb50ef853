import { resolve } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "./environment.ts";

test("an agent is not found through a relative PATH", () => {
  const PATH = resolve("node_modules/.bin");
  expect(findProgram("codex-acp", { PATH })).toBe(resolve(PATH, "codex-acp"));
  expect(findProgram("codex-acp", { PATH: "node_modules/.bin" })).toBeUndefined();
});
