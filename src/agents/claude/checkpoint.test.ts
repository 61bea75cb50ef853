import { expect, test } from "vitest";
import { readCheckpoint, SDK_VERSION, writeCheckpoint } from "./checkpoint.ts";
import { ChatFlags } from "./flags.ts";
import { launchOptions } from "./options.ts";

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

test("a process that the first release launched is not asked to confirm settings, as the SDK would then end it", () => {
  const deliveryFor = (setup) =>
    launchOptions({ mode: { mode: "ask" } }, {}, { setup, flags: new ChatFlags([]), offers: [] }).settingsDelivery;
  const released = { setup: { trusted: true, isPlain: false, guardsInHost: false, awaitsRules: false } };
  const { setup } = readCheckpoint(JSON.stringify({ version: 4, checkpoint: released }));
  expect(deliveryFor(setup)).toBe("argv");
  expect(deliveryFor({ ...setup, settingsInRequest: true })).toBe("initialize");
});
