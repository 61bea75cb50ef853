import { existsSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { download } from "../../src/client/transfers.ts";
import { readAll } from "../../src/protocol/stream.ts";
import { chatFrom } from "../support/history.ts";
import { noisePng } from "../support/images.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();

const CAMERA = fileURLToPath(new URL("../support/camera-server.mjs", import.meta.url));
const picturesOf = async (chat) => (await chat.items("tool")).flatMap(({ attachments = [] }) => attachments);
const bytesOf = async (attachment) => Buffer.from(await (await download(world.client, attachment)).arrayBuffer());

test("pictures from Read and from an MCP server are attachments, live and imported, until their last chat goes", async () => {
  const [read, shot] = [noisePng(200, 200), noisePng(16, 16)];
  const camera = { command: process.execPath, args: [CAMERA, "shot.png"] };
  const cwd = await world.repository({ ".mcp.json": JSON.stringify({ mcpServers: { camera } }) });
  writeFileSync(join(cwd, "read.png"), read);
  writeFileSync(join(cwd, "shot.png"), shot);
  await world.client.call("folder/trust", { path: cwd });
  const chat = await world.newChat({ cwd, mode: "full", prompt: "read read.png ;; tool mcp__camera__shoot" });
  await chat.idle();
  const pictures = await picturesOf(chat);
  expect(pictures).toMatchObject([
    { name: "read.png", image: "image/png" },
    { name: "image.png", image: "image/png" },
  ]);
  expect(await Promise.all(pictures.map(bytesOf))).toEqual([read, shot]);
  expect(JSON.stringify(await chat.items("tool")).length).toBeLessThan(2_000);
  expect(await world.client.call("item/search", { text: shot.toString("base64").slice(0, 20) })).toEqual([]);

  const fork = await chatFrom(world, "fork", chat.id);
  const imported = await chatFrom(world, "import", (await chat.state()).agentSessionId, "--fork");
  for (const copy of [fork, imported]) expect(await picturesOf(copy)).toEqual(pictures);

  const isKept = () => pictures.map(({ id }) => existsSync(join(world.paths.attachments, id)));
  for (const { id } of [chat, imported]) await world.client.call("chat/delete", { chat: id });
  expect(isKept()).toEqual([true, true]);
  await world.client.call("chat/delete", { chat: fork.id });
  expect(isKept()).toEqual([false, false]);
});

test("a workspace picture is read only inside the folder, and a changed one before and after", async () => {
  const [before, after] = [noisePng(4, 4), noisePng(5, 5)];
  const cwd = await world.repository();
  const outside = join(world.root, "outside.png");
  writeFileSync(outside, after);
  writeFileSync(join(cwd, "logo.png"), before);
  writeFileSync(join(cwd, ".git/kept.png"), before);
  symlinkSync(outside, join(cwd, "link.png"));
  mkdirSync(join(cwd, "folder.png"));
  const chat = await world.newChat({
    cwd,
    mode: "full",
    prompt: `run cp ${outside} logo.png; ln -s ${outside} new.png`,
  });
  await chat.idle();
  const call = async (method, params) => {
    const { stream } = await world.client.open(method, { chat: chat.id, offset: 0, ...params });
    return Buffer.concat(await readAll(stream));
  };

  for (const [side, bytes] of Object.entries({ before, after })) {
    expect(await call("changes/picture", { path: "logo.png", side })).toEqual(bytes);
  }
  await expect(call("changes/picture", { path: "new.png", side: "after" })).rejects.toThrow("not a picture");
  expect(await call("file/picture", { path: join(cwd, "logo.png"), offset: 9 })).toEqual(after.subarray(9));

  writeFileSync(join(cwd, "huge.png"), "");
  truncateSync(join(cwd, "huge.png"), 21 * 2 ** 20);
  const refusals = {
    [outside]: "outside the chat's folder",
    "link.png": "outside the chat's folder",
    ".git/kept.png": "outside the chat's folder",
    "folder.png": "not a file",
    "hello-world.js": "not a picture",
    "huge.png": "20 MB",
  };
  for (const [path, reason] of Object.entries(refusals))
    await expect(call("file/picture", { path })).rejects.toThrow(reason);
});
