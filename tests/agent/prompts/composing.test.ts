import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, readdirSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dialLocal } from "../../../src/client/local.ts";
import { download, upload } from "../../../src/client/transfers.ts";
import { SLICE_BYTES } from "../../../src/protocol/stream.ts";
import { TestChat } from "../../support/chat.ts";
import { imagesSent, noisePng } from "../../support/images.ts";
import { saved, transcriptText } from "../../support/outside.ts";
import { killTree, processTree } from "../../support/processes.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";
import { began, crashHost, gone, kill, release, WAIT } from "../restarts/rig.ts";

const world = sharedWorld();

const put = (name, bytes) => upload(world.client, { id: randomUUID(), name, bytes: new Blob([bytes]) });
const pathOf = ({ id, name }) => join(world.paths.home, "attachments", id, name);
const prompts = async (chat) => (await chat.items("user")).map(({ text }) => text);

function onDisk(name, bytes) {
  writeFileSync(join(world.root, name), bytes);
  return name;
}

/** The model has been called and never replies, so nothing that is steered can be taken in. */
async function hangingChat() {
  const marker = randomUUID();
  const chat = await world.newChat({ mode: "full", prompt: `hang ${marker}` });
  await until(
    () => world.modelCalls(marker),
    (calls) => calls.length,
  );
  return chat;
}

test("an image far over the API's limits reaches the model within them, sent or steered", async () => {
  const cwd = await world.repository();
  const photo = onDisk("photo.dat", noisePng(8_200, 400));
  const made = await world.reins("new", "run touch seen", "--cwd", cwd, "--attach", photo, "--json");
  const chat = new TestChat(world, made.json);
  await chat.request();
  await world.reins("send", chat.id, "say steered photo", "--steer", "--attach", photo);
  await chat.allow();
  await chat.idle();
  const images = imagesSent(world, "steered photo");
  expect(images).toHaveLength(2);
  for (const { data } of images) expect(data.length).toBeLessThan(5 * 2 ** 20);
  expect(await chat.items("user")).toMatchObject([{}, { steered: true, attachments: [{ image: "image/png" }] }]);
});

test("the agent reads its chat's file unasked and nothing more; a fork keeps it until both are deleted", async () => {
  const chat = await world.newChat({ mode: "edits" });
  const other = await put("other.txt", "not yours");
  const sent = await world.reins("send", chat.id, "--attach", onDisk("my $(notes).txt", "the secret word"));
  expect(sent.code).toBe(0);
  await chat.idle();
  const [{ attachments }] = await chat.items("user");
  const path = pathOf(attachments[0]);
  expect((await chat.state()).title).toBe("my_notes_.txt");
  expect(world.modelCalls(path)).not.toEqual([]);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  for (const prompt of [`read ${pathOf(other)}`, `write ${path}.new x`]) {
    await chat.send(prompt);
    await chat.deny();
    await chat.idle();
  }

  const fork = new TestChat(world, await world.client.call("chat/fork", { chat: chat.id }));
  await world.client.call("chat/delete", { chat: chat.id });
  expect(await fork.turn(`read ${path}`)).toContain("the secret word");
  await world.client.call("chat/delete", { chat: fork.id });
  expect(existsSync(path)).toBe(false);
});

test("a file past a limit, missing or not a file is refused before anything is sent", async () => {
  const chat = await world.newChat();
  truncateSync(join(world.root, onDisk("big.bin", "")), 20 * 2 ** 20 + 1);
  const refusal = async (...files) =>
    (await world.reins("send", chat.id, "hi", ...files.flatMap((file) => ["--attach", file]))).stderr;
  expect(await refusal("big.bin")).toContain("20 MB");
  expect(await refusal(...Array(21).fill(onDisk("small", "x")))).toContain("at most 20");
  expect(await refusal("absent")).toContain("no such file");
  expect(await refusal(".")).toContain("not a plain file");
  await expect(chat.send("hi", { attachments: [randomUUID()] })).rejects.toThrow("Attach the file again");
  await expect(world.client.open("attachment/read", { id: "../../journal.db", offset: 0 })).rejects.toThrow("not an");
  expect(await prompts(chat)).toEqual([]);
});

test("an upload goes on after a lost connection", async () => {
  const wires = [];
  const dial = async () => wires[wires.push(await dialLocal(world.paths)) - 1];
  const client = await world.connect({ dial, reconnect: true });
  const bytes = randomBytes(1_000_000);
  const progress = [];
  const onProgress = (fraction) => progress.push(fraction) === 4 && wires[0].close();
  const attachment = await upload(client, { id: randomUUID(), name: "../.x", bytes: new Blob([bytes]), onProgress });
  expect(wires).toHaveLength(2);
  expect(progress).toEqual(progress.toSorted());
  expect(readdirSync(join(pathOf(attachment), ".."))).toEqual(["_.._.x"]);
  expect(bytes.equals(Buffer.from(await (await download(client, attachment)).arrayBuffer()))).toBe(true);
});

test("the queue is listed, edited, removed from and steered, and attachments survive it, Retry and rewind", async () => {
  const chat = await world.newChat({ prompt: "run touch x" });
  await chat.request();
  const file = await put("a.png", noisePng(8, 8));
  const ids = [];
  for (const prompt of ["say old", "say removed", "say steered"]) {
    ids.push((await chat.send(prompt, { attachments: prompt === "say old" ? [file.id] : [] })).promptId.slice(0, 8));
  }
  await world.reins("queue", chat.id, "--edit", ids[0], "fail 400");
  await world.reins("queue", chat.id, "--remove", ids[1]);
  const { stdout } = await world.reins("queue", chat.id, "--steer", ids[2]);
  expect(stdout).toBe(`${ids[2]}  steering  say steered\n${ids[0]}  queued    fail 400\n`);
  await expect(world.client.call("queue/remove", { chat: chat.id, id: ids[2] })).rejects.toThrow("gone to the agent");
  await chat.allow();
  await chat.until(({ status }) => status === "failed");
  await world.client.call("chat/retry", { chat: chat.id });
  expect(await prompts(chat)).toEqual(["run touch x", "say steered", "fail 400", "fail 400"]);
  const retried = (await chat.items("user")).at(-1);
  expect(retried.attachments).toEqual([file]);

  await world.reins("rewind", chat.id, retried.id, "say reworded");
  await chat.idle();
  expect((await chat.items("user")).at(-1)).toMatchObject({ text: "say reworded", attachments: [file] });
  expect((await world.reins("export", chat.id)).stdout).toContain("say reworded\nAttached: a.png");
});

test("a steered prompt that the agent never took in runs after its process has ended", async () => {
  const chat = await hangingChat();
  await chat.send("say queued");
  await chat.send("say steered", { steer: true });
  killTree((await chat.state()).agentPid);
  await chat.until(({ status }) => status === "idle");
  expect((await chat.items("assistant")).map(({ text }) => text)).toEqual(["steered", "queued"]);
});

test("after Stop, the chat is not idle until a steered prompt has run, once", async () => {
  const chat = await hangingChat();
  // Until the host has heard that the turn began, it repeats a Stop, which could hit the steered prompt.
  await chat.until(({ agentSessionId }) => agentSessionId);
  const steered = `${WAIT} ;; say steered`;
  await chat.send(steered, { steer: true });
  expect((await chat.interrupt()).status).toBe("running");
  await release(chat);
  expect(await chat.reply()).toBe("steered");
  expect((await prompts(chat)).slice(1)).toEqual([steered]);
  expect(JSON.parse(await chat.turn("history")).slice(1)).toEqual([steered, "history"]);
});

test("a steered image reaches the model once, across a restart, a parked turn and the loss of every process", async () => {
  const image = await put("a.png", noisePng(8, 8));
  const steer = (chat, prompt) => chat.send(prompt, { steer: true, attachments: [image.id] });
  const parked = await world.newChat({ prompt: "run touch x" });
  const unheard = await world.newChat({ mode: "full", prompt: WAIT });
  await saved(world, parked, (await parked.request()).id);
  await began(unheard);
  const session = await saved(world, unheard, '"type":"tool_use"');
  await steer(parked, "say after parking");
  await steer(unheard, "say unheard");
  await kill((await parked.state()).agentPid);
  await parked.until(({ agentPid, queue }) => !agentPid && !queue[0].steering);

  const { agentPid } = await unheard.state();
  const keeper = processTree(world.host.pid)
    .slice(1)
    .find((pid) => processTree(pid).includes(agentPid));
  await crashHost(world);
  // A change of mode waits its turn behind the reattaching.
  await unheard.setMode("full");
  // The agent takes it in while no host listens, and the keeper dies with the news.
  await crashHost(world, async () => {
    await release(unheard);
    await until(() => transcriptText(world, session).includes("queued_command"));
    killTree(keeper);
    await Promise.all([gone(keeper), gone(agentPid)]);
  });
  await parked.allow();
  expect(await parked.reply()).toBe("after parking");
  expect(await prompts(parked)).toEqual(["run touch x", "say after parking"]);
  expect(imagesSent(world, "say after parking")).toHaveLength(1);

  await unheard.until(({ status }) => status === "failed");
  await unheard.turn("say carry on");
  expect(await unheard.items("user")).toMatchObject([{}, { steered: true, attachments: [image] }, {}]);
  expect(imagesSent(world, "say carry on")).toHaveLength(1);
});

test("an answer passes a large upload on the same connection", async () => {
  const chat = await world.newChat({ prompt: "run touch x" });
  await chat.request();
  let pieces = 0;
  const stop = new AbortController();
  const bytes = new Blob([Buffer.alloc(20_000_000)]);
  const file = { id: randomUUID(), name: "large", bytes, signal: stop.signal, onProgress: () => pieces++ };
  const uploading = upload(world.client, file);
  await until(() => pieces);
  await world.client.call("chat/answer", { chat: chat.id, answer: { type: "allow" } });
  expect(pieces * SLICE_BYTES).toBeLessThan(bytes.size / 2);
  stop.abort();
  await expect(uploading).rejects.toThrow("aborted");
});

test("slash commands are known before any chat, and a folder's own once it is trusted", async () => {
  const path = await world.repository({
    ".claude/commands/ship.md": "---\ndescription: Ship it\n---\nsay shipped",
    ".claude/settings.json": JSON.stringify({
      hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch ran" }] }] },
    }),
  });
  const find = async (name) =>
    (await world.client.call("agent/commands", { agent: "claude", path })).find((each) => each.name === name);
  expect((await find("compact")).description).toMatch(/\w/);
  expect(await find("ship")).toBeUndefined();
  await world.client.call("folder/trust", { path });
  expect((await find("ship")).description).toContain("Ship it");
  expect(existsSync(join(path, "ran"))).toBe(false);
});

test("an old upload is swept unless a chat has it", async () => {
  const [abandoned, kept, fresh] = [await put("a", "a"), await put("b", "b"), await put("c", "c")];
  await (await world.newChat({ attachments: [kept.id] })).idle();
  for (const old of [abandoned, kept]) utimesSync(join(pathOf(old), ".."), 0, 0);
  await world.stopAndStartHost();
  await expect.poll(() => existsSync(pathOf(abandoned))).toBe(false);
  expect([kept, fresh].map(pathOf).map(existsSync)).toEqual([true, true]);
});
