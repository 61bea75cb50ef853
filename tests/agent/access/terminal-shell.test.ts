import { expect, test } from "vitest";
import { REINS } from "../../support/cli.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";
import { desk, drivenChat, trustedFolder } from "../terminal/rig.ts";

const world = sharedWorld();

test("a terminal UI's shell counts as its chat's agent, and only while that UI has the chat", async () => {
  const cwd = await trustedFolder(world);
  const [peer, wider] = [await world.newChat(), await world.newChat({ mode: "full" })];
  const terminal = desk(world, cwd, "claude");
  await terminal.ready();
  const chat = await drivenChat(world, cwd);

  const reins = `"${process.execPath}" "${REINS}"`;
  await terminal.submit(
    `run printenv REINS_TERMINAL > token; ${reins} rename ${peer.id} Renamed; ${reins} send ${wider.id} hi 2> refusal`,
  );
  await chat.until(({ status }) => status === "waiting");
  await chat.allow();
  await until(() => chat.file("refusal")?.includes("an agent in Ask"));
  expect((await peer.state()).title).toBe("Renamed");

  await world.client.call("chat/takeOver", { chat: chat.id });
  const env = { REINS_CHAT: chat.id, REINS_TERMINAL: chat.file("token").trim() };
  expect((await world.reinsWith({ env }, "rename", peer.id, "Again")).stderr).toContain("can only read");
});
