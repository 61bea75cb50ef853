import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkout } from "../../../tests/support/checkout.ts";
import { storeName } from "./folder-history.ts";
import { Histories } from "./histories.ts";

const MB = 2 ** 20;

function setUp() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "reins-histories-")));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const cwd = join(home, "project");
  mkdirSync(cwd);
  const folder = checkout(cwd);
  folder.sh("git init -q; echo 1 > file");
  const path = join(home, "snapshots", storeName(cwd));

  /** Starts on a journal that has these chats, each with the changes that it made. */
  function start(chats = new Map()) {
    const journal = {
      chatFolders: () => (chats.size ? [cwd] : []),
      chatsUnder: () => [...chats.keys()].map((id) => ({ id, cwd })),
      chat: () => undefined,
      changes: { enteredFolders: () => [], turns: () => [{ turn: "turn" }], files: (id) => chats.get(id) },
    };
    const histories = new Histories({ home }, { PATH: process.env.PATH }, journal, pino({ enabled: false }));
    const history = histories.of(cwd);
    async function turn(chat: string, work: () => void) {
      const changes = [];
      const observer = { observe: (snapshot) => changes.push(...snapshot.changes), missed() {} };
      chats.set(chat, chats.get(chat) ?? []);
      histories.cancel(histories.begin({ chat, cwd }));
      await history.mark();
      history.join(observer);
      work();
      await history.mark();
      history.leave(observer);
      chats.get(chat).push(...changes);
      return changes;
    }
    const read = async ({ id }) => String((await (await history.store()).readAll([id]))[0]);
    const remove = (id: string) => histories.deleteChat({ id, cwd }, async () => void chats.delete(id));
    return { histories, history, chats, turn, read, remove };
  }
  return { ...folder, path, start, size: () => Number.parseInt(folder.sh(`du -sk ${path}`), 10) * 1024 };
}

test.each(["this release", "the first release"])("a lost journal costs no snapshot of %s", async (release) => {
  const { sh, path, start } = setUp();
  const old = start();
  const [{ before }] = await old.turn("old", () => sh("echo 2 > file"));
  if (release === "the first release") rmSync(join(path, "chats"), { recursive: true });

  const empty = start();
  await empty.histories.sweep();
  await empty.turn("new", () => sh("echo 3 > file"));
  await empty.remove("new");

  const restored = start(old.chats);
  await restored.histories.sweep();
  expect(await restored.read(before)).toBe("1\n");
  if (release !== "this release") return;
  await restored.remove("old");
  expect(existsSync(path)).toBe(false);
});

test("versions that nothing can reach are freed, and the others stay", async () => {
  const { cwd, sh, write, start, size } = setUp();
  const { histories, history, turn, read } = start();
  const [{ before, after }] = await turn("chat", () => sh("echo 2 > file"));
  for (let save = 0; save < 4; save++) {
    write("data", randomBytes(3 * MB));
    await history.mark();
  }
  expect(size()).toBeGreaterThan(12 * MB);
  await histories.clean(cwd, "growth");
  expect(size()).toBeLessThan(4 * MB);
  expect([await read(before), await read(after)]).toEqual(["1\n", "2\n"]);
  expect(await turn("chat", () => sh("rm data"))).toMatchObject([{ path: "data", after: null }]);
});

test("a snapshot that fails half way leaves none of its files", async () => {
  const { sh, write, path, start, size } = setUp();
  const { history, turn, read } = start();
  const [{ before }] = await turn("chat", () => sh("echo 2 > file"));
  const store = await history.store();
  const git = store.git.bind(store);
  const data = randomBytes(MB);
  vi.spyOn(store, "git").mockImplementation(async (args, extra) => {
    if (!args.includes("--add")) return git(args, extra);
    await store.write(data);
    writeFileSync(join(path, "objects", "pack", "tmp_pack_abc"), data);
    throw new Error("No space left on device");
  });
  await turn("chat", () => write("data", data));
  await history.settled();
  expect(history.problem).toContain("No space");
  expect(readdirSync(join(path, "objects", "pack"))).toEqual([]);
  expect(size()).toBeLessThan(MB / 2);
  expect(await read(before)).toBe("1\n");
  await expect(store.requireRoom(2 ** 60)).rejects.toThrow("MB free on the disk");
});

test.each(["index", "HEAD", "config", "permissions.json"])("a store with a damaged %s mends itself", async (name) => {
  const { sh, path, start } = setUp();
  const first = start();
  const [{ before }] = await first.turn("chat", () => sh("echo 2 > file"));
  writeFileSync(join(path, name), "[damaged\0");
  const { turn, read } = start(first.chats);
  const [change, ...others] = await turn("chat", () => sh("echo 3 > file"));
  expect([await read(before), await read(change.before), others]).toEqual(["1\n", "2\n", []]);
});
