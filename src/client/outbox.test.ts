import { expect, onTestFinished, test } from "vitest";
import { memoryHost } from "../../tests/support/memory-host.ts";
import { memoryStorage } from "../../tests/support/memory-storage.ts";
import { Client } from "./client.ts";
import { Outbox } from "./outbox.ts";

function openTab(dial, storage) {
  const client = new Client({ dial, reconnect: true });
  onTestFinished(() => client.close());
  return { client, outbox: new Outbox(client, storage) };
}

const unreachable = () => Promise.reject(new Error("Down."));

test.each([
  ["dropRequests", "reconnect"],
  ["dropRequests", "reload"],
  ["dropReplies", "reconnect"],
  ["dropReplies", "reload"],
])("after %s and a %s, prompts arrive once and in order", async (fault, recovery) => {
  const host = memoryHost();
  const storage = memoryStorage();
  let tab = openTab(host.dial, storage);
  await tab.client.ready();
  host[fault] = true;
  for (const prompt of ["one", "two", "three"]) tab.outbox.send({ chat: "abc", prompt });
  expect(host.texts()).toEqual(fault === "dropReplies" ? ["one"] : []);
  host[fault] = false;
  if (recovery === "reload") {
    tab.client.close();
    tab = openTab(host.dial, storage);
  } else host.hangUp();
  expect(tab.outbox.entries.get()).toHaveLength(3);
  await expect.poll(() => tab.outbox.entries.get()).toEqual([]);
  expect(host.texts()).toEqual(["one", "two", "three"]);
});

test("a refused prompt stays until dismissed, and holds up no other", async () => {
  const host = memoryHost();
  const storage = memoryStorage();
  const { outbox } = openTab(host.dial, storage);
  const key = outbox.send({ chat: "gone", prompt: "keep me" });
  outbox.send({ chat: "abc", prompt: "next" });
  await expect.poll(host.texts).toEqual(["next"]);
  const reloaded = openTab(unreachable, storage).outbox;
  expect(reloaded.entries.get()).toMatchObject([{ prompt: "keep me", state: "refused", error: "No chat gone." }]);
  reloaded.dismiss(key);
  expect(storage.length).toBe(0);
});

test("two tabs keep each other's entries, beside a damaged one", async () => {
  const host = memoryHost();
  const storage = memoryStorage();
  storage.setItem("reins.outbox.damaged", "{");
  const tabs = [openTab(unreachable, storage), openTab(unreachable, storage)];
  for (const turn of [0, 1, 2]) tabs[turn % 2].outbox.send({ chat: "abc", prompt: `prompt ${turn}` });
  openTab(host.dial, storage);
  await expect.poll(host.texts).toEqual(["prompt 0", "prompt 1", "prompt 2"]);
});

test("a prompt that can't be kept is refused at once", () => {
  const setItem = () => {
    throw new Error("QuotaExceededError");
  };
  const { outbox } = openTab(unreachable, { ...memoryStorage(), setItem });
  expect(() => outbox.send({ chat: "abc", prompt: "hi" })).toThrow(/no room/);
  expect(() => outbox.send({ chat: "abc", prompt: "x".repeat(1_000_001) })).toThrow(/1 MB/);
});
