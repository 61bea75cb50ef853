import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SDK_COVERAGE } from "./sdk-coverage.ts";

test("each entry that counts as handled is named by the file that handles it", () => {
  const entries = Object.values(SDK_COVERAGE).flatMap((table) => Object.entries(table));
  const stale = entries.filter(([name, coverage]) => {
    if (typeof coverage === "string") return false;
    return !readFileSync(new URL(coverage.in, import.meta.url), "utf8").includes(coverage.as ?? name);
  });
  expect(stale).toEqual([]);
});
