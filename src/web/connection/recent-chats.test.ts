import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { memoryStorage } from "../../../tests/support/memory-storage.ts";
import { createStore } from "../../client/store.ts";
import { StoredChats } from "./recent-chats.ts";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("addEventListener", () => {}).stubGlobal("removeEventListener", () => {});
});
afterEach(() => vi.useRealTimers().unstubAllGlobals());

function device(ids, storage = memoryStorage()) {
  const list = createStore(undefined);
  const connection = createStore({ status: "online" });
  const recent = new StoredChats(storage);
  const stop = recent.follow({ chats: () => list, connection });
  list.set(ids.map((id) => ({ id })));
  function read(id, items = [{ text: id }]) {
    recent.note(id, items);
    vi.runAllTimers();
  }
  return { storage, list, connection, recent, stop, read };
}

test("the end of the ten chats that were last read is kept", () => {
  const ids = [..."abcdefghijk"];
  const { recent, read } = device(ids);
  for (const id of ids) read(id);
  expect(ids.filter((id) => !recent.find(id))).toEqual(["a"]);
  const items = Array.from({ length: 100 }, (_, position) => ({ position, text: "x".repeat(1_000) }));
  read("a", items);
  expect(recent.find("a").items).toEqual(items.slice(-38));
});

test("a chat goes when it is deleted, also while the app was closed or before it was saved", () => {
  const { storage, list, recent, read } = device([..."abcd"]);
  for (const id of "abc") read(id);
  recent.note("d", [{ text: "d" }]);
  list.set([{ id: "a" }, { id: "b" }]);
  expect([..."abcd"].filter((id) => recent.find(id))).toEqual(["a", "b"]);
  device(["a"], storage);
  expect([..."abcd"].filter((id) => recent.find(id))).toEqual(["a"]);
});

test("a refusal erases all, and nothing is written after it or after the host is forgotten", () => {
  const { storage, connection, recent, stop, read } = device(["a"]);
  read("a");
  recent.note("a", []);
  connection.set({ status: "refused" });
  vi.runAllTimers();
  recent.note("a", []);
  stop();
  vi.runAllTimers();
  expect(storage.length).toBe(0);
});
