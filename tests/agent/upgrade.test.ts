import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import { dialChannel } from "../../src/channel/dial.ts";
import { download } from "../../src/client/transfers.ts";
import { codex } from "../conformance/subjects.ts";
import { imagesSent } from "../support/images.ts";
import { HELLO_WORLD } from "../support/world.ts";
import { expectToResume, FIXTURES, upgradedWorld } from "../upgrade/upgraded-world.ts";

// The first test sees the folder as it was recorded. Each later one changes only chats of its own.
describe.each(FIXTURES)("a data folder of %s", (fixture) => {
  const world = upgradedWorld(fixture, [codex]);

  test("prints all that its release printed", async () => {
    await (await world.chat("terminal")).until(({ driver }) => driver === "host");
    const { recordedAt } = world.recorded("facts");
    const outputs = world.recorded("printed").map(async ({ args, json }) => {
      // The rows that a host adds as it opens the folder get a new id and time at each opening.
      for (const item of json.items ?? []) {
        if (item.at > recordedAt) Object.assign(item, { id: expect.any(String), at: expect.any(Number) });
      }
      const { code, stderr, json: today } = await world.reins(...args, "--json");
      expect.soft(code, stderr).toBe(0);
      expect.soft(today, `reins ${args.join(" ")}`).toMatchObject(json);
    });
    await Promise.all(outputs);
  });

  test("its open plan can be approved, into the mode from before Plan", async () => {
    const chat = await world.chat("plan");
    expect((await world.reins("answer", chat.id, "--allow")).code).toBe(0);
    expect(await chat.idle()).toMatchObject({ mode: "edits", approvedPlan: { title: expect.any(String) } });
    expect(world.modelCalls("Keep results in Redis")).not.toEqual([]);
    expect(chat.file("plan-done.txt")).toContain("done");
  });

  test("its open permission can be allowed, and then the queue runs in order", async () => {
    const chat = await world.chat("permission");
    await chat.allow();
    expect(await chat.idle()).toMatchObject({ mode: "ask", queue: [] });
    expect(chat.file("asked")).toBe("");
    expect((await chat.items("user")).slice(-2)).toMatchObject([
      { text: "say queued first" },
      { text: "say queued second", attachments: [{ name: "notes.txt" }] },
    ]);
    expect(JSON.stringify(world.modelCalls("say queued second").at(-1))).toContain("notes.txt");
  });

  test("a chat keeps its history, rewind, attachments, rule and receipts, and still asks", async () => {
    const chat = await world.chat("claude");
    const prompts = await chat.items("user");
    await chat.send("say seen", { key: "sent-once" });
    expect(await chat.items("user")).toEqual(prompts);

    const history = await chat.turn("history");
    expect(history).toMatch(/first words of claude.*a better turn/s);
    expect(history).not.toContain("a wrong turn");
    const [picture] = prompts.flatMap(({ attachments }) => attachments ?? []);
    const data = Buffer.from(await (await download(world.client, picture)).arrayBuffer()).toString("base64");
    expect(imagesSent(world, "first words of claude")).toMatchObject([{ data }]);

    await chat.turn("run touch remembered");
    await chat.send("write other.txt x");
    expect(await chat.request()).toMatchObject({ kind: "permission" });
    await chat.interrupt();
  });

  test("a fork can be rewound to a turn from before the upgrade", async () => {
    const chat = await world.chat("fork");
    await world.client.call("chat/rewind", { chat: chat.id, item: (await chat.items("user")).at(-1).id });
    const history = await chat.turn("history");
    expect(history).toMatch(/first words of claude.*say seen/s);
    expect(history).not.toContain("a better turn");
  });

  test.each(["codex", "terminal"])("the %s chat resumes with its history and mode", (name) =>
    expectToResume(world, name),
  );

  test("an archived chat gets its worktree back, and another worktree is as it was left", async () => {
    const archived = await world.chat("archived");
    expect(existsSync(archived.cwd)).toBe(false);
    await expectToResume(world, "archived");
    expect(archived.file("hello-world.js")).toBe(HELLO_WORLD);

    const kept = await world.chat("worktree");
    expect(kept.file("in-worktree.txt")).toContain("kept");
    expect(await world.client.call("worktree/inspect", { chat: kept.id })).toMatchObject({ state: "present" });
  });

  test("a turn can be undone and redone", async () => {
    const chat = await world.chat("edited");
    await world.client.call("changes/undo", { chat: chat.id });
    expect([chat.file("hello-world.js"), chat.file("added.txt")]).toEqual([HELLO_WORLD, undefined]);
    await world.client.call("changes/undo", { chat: chat.id, redo: true });
    expect(chat.file("hello-world.js")).toContain("there");
    expect(chat.file("added.txt")).toContain("added");
  });

  test("its device connects with no new link, in its old role", async () => {
    const { deviceKeys } = world.recorded("facts");
    const hostKey = world.recorded("browser")["reins.chosenHost"];
    const options = { url: world.host.url, hostKey, deviceKeys, deviceName: "Renamed" };
    const device = await world.connect({ dial: () => dialChannel(options, WebSocket) });
    expect(device.connection.get().host.device).toMatchObject({ name: "Phone", role: "approve" });
    await expect(device.call("device/list", {})).rejects.toThrow("Approve role");
  });

  test("its time limit still runs out", async () => {
    const chat = await world.chat("limited");
    expect((await chat.state()).mode).toBe("full");
    world.time.advance(8 * 3600);
    await world.stopAndStartHost();
    await chat.until(({ mode }) => mode === "ask");
  });
});
