import { expect, test } from "vitest";
import { readCheckpoint, SDK_VERSION, writeCheckpoint } from "./checkpoint.ts";

const checkpoint = { model: "opus" };

test("a checkpoint names its SDK, and one from another SDK is refused", () => {
  const note = writeCheckpoint(checkpoint);
  expect(JSON.parse(note).sdk).toBe(SDK_VERSION);
  expect(readCheckpoint(note)).toEqual(checkpoint);
  expect(() => readCheckpoint(note.replace(SDK_VERSION, "0.0.1"))).toThrow("Agent SDK 0.0.1 started it");
});

test("the first release's checkpoint, which names no SDK, is read", () => {
  expect(readCheckpoint(JSON.stringify({ version: 4, checkpoint }))).toEqual(checkpoint);
});
