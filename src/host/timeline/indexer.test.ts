import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { until } from "../../../tests/support/until.ts";
import { Journal } from "../../journal/journal.ts";
import { keepIndexed } from "./indexer.ts";

test("it takes what an earlier host left, and after a failure what the next commit adds", async () => {
  const folder = mkdtempSync(join(tmpdir(), "reins-indexer-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { state } = new SimulatedChat();
  const say = (journal, text) => {
    const items = [{ id: text, kind: "assistant", text }];
    journal.commit(journal.chat(state.id), { state, items, queued: [], effects: [] }, 1);
  };
  const earlier = new Journal(join(folder, "journal.db"));
  say(earlier, "left behind");
  earlier.close();

  const journal = new Journal(join(folder, "journal.db"));
  const add = vi.spyOn(journal.index, "add").mockImplementationOnce(() => {
    throw new Error("The disk is full.");
  });
  const log = { error: vi.fn() };
  onTestFinished(keepIndexed(journal.index, log));
  await until(() => log.error.mock.calls.length);
  say(journal, "said later");
  await until(() => add.mock.calls.length === 2);

  expect(add.mock.lastCall[0].map(({ item }) => item.text)).toEqual(["left behind", "said later"]);
  expect(journal.index.step()).toBe(false);
});
