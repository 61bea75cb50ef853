import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REINS } from "../../support/cli.ts";
import { continueOutside, outsideSession, saved, transcriptText } from "../../support/outside.ts";
import { isAlive } from "../../support/processes.ts";
import { Terminal } from "../../support/terminal.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const json = async (...args) => (await world.reins(...args, "--json")).json;
const listed = async (...flags) => (await json("list", ...flags)).map(({ id }) => id);

/** Searches the agent's folder and the host's data. Another process may remove a file meanwhile. */
function filesWith(text) {
  const folders = [world.env.CLAUDE_CONFIG_DIR, ...["jobs", "attachments"].map((name) => join(world.paths.home, name))];
  const { stdout } = spawnSync("grep", ["-rls", text, ...folders, world.paths.journal, `${world.paths.journal}-wal`]);
  return stdout.toString().split("\n").filter(Boolean);
}

test("a title stays, and an archived chat returns with --undo or a prompt", async () => {
  const chat = await world.newChat();
  expect((await json("rename", chat.id, " My\ntitle ")).title).toBe("My title");
  expect((await world.reins("rename", chat.id, " ")).code).toBe(2);
  await chat.turn("say one");

  expect(await json("archive", chat.id)).toMatchObject({ archived: true, agentPid: null, title: "My title" });
  expect(await listed()).not.toContain(chat.id);
  expect(await listed("--all")).toContain(chat.id);
  await json("archive", chat.id, "--undo");
  expect(await listed()).toContain(chat.id);
  await json("archive", chat.id);
  await chat.turn("say two");
  expect(await listed()).toContain(chat.id);
});

test("search finds CJK, code fragments and tool output", async () => {
  const chat = await world.newChat({ mode: "full" });
  await chat.turn('say 修复登录错误 in parseHeader(x["y"])');
  await chat.turn("run echo $((111111 * 7))");
  for (const text of ["登录", 'header(x["', "777777"]) {
    expect((await json("search", text))[0], text).toMatchObject({ chat: chat.id });
  }
  expect((await world.reins("search", "登录", "PARSE")).stdout).toContain("修复登录错误");
  expect(await json("search", "登录", "--limit", "1")).toHaveLength(1);
  expect(await json("search", "登录", "absent")).toEqual([]);
});

test("an export holds what the timeline clips", async () => {
  const long = Array.from({ length: 5_000 }, (_, line) => `line number ${line}`).join("\n");
  const chat = await world.newChat({ mode: "full", prompt: `write long.txt ${long}` });
  await chat.idle();
  expect(await chat.items("tool")).toMatchObject([{ clipped: true }]);

  const exported = await json("export", chat.id);
  expect(exported.items.find(({ kind }) => kind === "tool").diffs[0].patch).toContain("+line number 4999");
  expect(JSON.parse((await world.reins("export", chat.id, "--format", "json")).stdout).items).toEqual(exported.items);
  expect((await world.reins("export", chat.id)).stdout).toMatch(/^# write long.*## Prompt.*\+line number 4999/s);
});

test("delete ends the agent and those who watch, and no file holds the chat afterwards", async () => {
  const chat = await world.newChat({ prompt: "say xylophone" });
  const { agentPid } = await chat.idle();
  await world.reins("run", chat.id, "echo xylophone");
  await chat.send("hang");
  const follow = new Terminal(process.execPath, [REINS, "follow", chat.id], { env: world.env, cwd: world.root });
  const wait = world.reins("wait", chat.id);
  await follow.shows("> hang");
  expect(await json("search", "xylophone")).not.toEqual([]);

  expect(await json("delete", chat.id.slice(0, 8))).toEqual({ id: chat.id, deleted: true });
  expect([await follow.exited, (await wait).code]).toEqual([1, 1]);
  await follow.shows("The chat was deleted.");
  expect(isAlive(agentPid)).toBe(false);
  expect(await listed("--all")).not.toContain(chat.id);
  expect(await json("search", "xylophone")).toEqual([]);
  expect(filesWith("xylophone")).toEqual([]);
});

test("a transcript outlives its chat while a fork needs it, if it was imported or went on outside, and on request", async () => {
  const chat = await world.newChat({ prompt: "say marimba" });
  const { agentSessionId } = await chat.idle();
  const fork = await world.client.call("chat/fork", { chat: chat.id });
  expect((await json("delete", chat.id)).keptCopies).toEqual([expect.stringContaining("other chats")]);
  expect(transcriptText(world, agentSessionId)).toContain("marimba");
  expect(await world.client.call("chat/previewDeletion", { chat: fork.id })).toEqual({ deletesTranscript: true });
  await json("delete", fork.id);
  expect(filesWith("marimba")).toEqual([]);

  const kept = await world.newChat({ prompt: "say celesta" });
  const session = (await kept.idle()).agentSessionId;
  const keptFork = await world.client.call("chat/fork", { chat: kept.id });
  await json("delete", kept.id, "--keep-transcript");
  await json("delete", keptFork.id);
  expect(transcriptText(world, session)).toContain("celesta");
  await json("delete", (await world.client.call("session/import", { session })).id);
  expect(transcriptText(world, session)).toContain("celesta");

  const awake = await world.newChat({ prompt: "say oboe" });
  const { agentSessionId: id } = await awake.idle();
  await saved(world, awake, '"text":"oboe"');
  await continueOutside(world, { id, cwd: awake.cwd }, "say piccolo");
  const wentOn = { deletesTranscript: false, keptCopies: [expect.stringContaining("gone on outside")] };
  expect(await world.client.call("chat/previewDeletion", { chat: awake.id })).toEqual(wentOn);
  await world.client.call("chat/sleep", { chat: awake.id });
  expect((await json("delete", awake.id)).keptCopies).toEqual(wentOn.keptCopies);
  expect(transcriptText(world, id)).toContain("piccolo");

  const outside = await outsideSession(world, "say bassoon");
  const imported = await world.client.call("session/import", { session: outside.id });
  expect((await json("delete", imported.id)).keptCopies).toEqual([expect.stringContaining("outside Reins")]);
  expect(transcriptText(world, outside.id)).toContain("bassoon");
});
