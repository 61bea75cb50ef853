import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HELLO_WORLD, sharedWorld } from "../../support/world.ts";
import { desk, returned, trustedFolder } from "../terminal/rig.ts";

const world = sharedWorld();

test("a rewind and `reins terminal` each bring back the worktree of an archived chat", async () => {
  const chat = await world.newChat({ cwd: await trustedFolder(world), worktree: true, prompt: "say one" });
  await chat.idle();
  await chat.turn("say two");
  async function archive() {
    await world.client.call("chat/archive", { chat: chat.id, archived: true });
    expect(existsSync(chat.cwd)).toBe(false);
  }

  await archive();
  await world.client.call("chat/rewind", { chat: chat.id, item: (await chat.items("user"))[1].id });
  expect([(await chat.state()).archived, chat.file("hello-world.js")]).toEqual([false, HELLO_WORLD]);

  await archive();
  const terminal = desk(world, world.root, "terminal", chat.id);
  await terminal.ready();
  expect([(await chat.state()).archived, chat.file("hello-world.js")]).toEqual([false, HELLO_WORLD]);
  await terminal.exit();
  await returned(chat);
});

test("a rewind that is refused for a stale preview leaves the turn running", async () => {
  const chat = await world.newChat({ mode: "edits", prompt: "write made.txt one" });
  await chat.idle();
  const [{ id: item }] = await chat.items("user");
  const { digest } = await world.client.call("changes/preview", { chat: chat.id, turn: item, onward: true });
  writeFileSync(join(chat.cwd, "made.txt"), "mine\n");
  const { agentPid } = await chat.state();
  await chat.send("hang");

  const rewind = world.client.call("chat/rewind", { chat: chat.id, item, undo: { expect: digest } });
  await expect(rewind).rejects.toThrow("changed since the preview");
  expect(await chat.state()).toMatchObject({ status: "running", agentPid });
  expect(chat.file("made.txt")).toBe("mine\n");
});
