import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ownRelay } from "../relay/rig.ts";
import { becomes, button, card, faultyNetwork, send, sharedBrowser } from "../support/browser.ts";
import { pairDevice } from "../support/devices.ts";
import { reservePort } from "../support/ports.ts";
import { until } from "../support/until.ts";
import { ownWorld } from "../support/world.ts";

const browser = sharedBrowser();

test("Settings follows changes made elsewhere, and shows a pairing code only while it works", async () => {
  const world = await ownWorld();
  const chat = await world.newChat();
  await chat.turn("say hello");
  const page = await browser.paired(world);
  await page.getByRole("link", { name: "Settings" }).click();
  const shows = (name, value) =>
    until(async () => (await page.getByRole("combobox", { name }).first().inputValue()) === value);
  await shows("Mode", "ask");
  await world.client.call("config/set", { key: "agents.claude.mode", value: "edits" });
  await shows("Mode", "edits");

  // The agent fell idle under the default of five minutes.
  expect((await world.client.call("chat/get", { chat: chat.id })).agentPid).toBeTruthy();
  writeFileSync(world.paths.config, '{ "idleMinutes": 0.001 }');
  await shows("Mode", "ask");
  await chat.until((state) => !state.agentPid);

  await button(page, "Show a code").click();
  await pairDevice(world, { link: await page.getByText("#pair=").textContent(), name: "Tablet" });
  await page.getByText("The code was used").waitFor();
  expect(await page.getByText("#pair=").count()).toBe(0);
  await button(page, "Revoke Tablet").waitFor();
  await world.client.call("device/revoke", { device: "Tablet" });
  await button(page, "Revoke Tablet").waitFor({ state: "detached" });
});

test("Settings gives no pairing code until the host has reached its relay", async () => {
  const world = await ownWorld();
  const port = await reservePort();
  await world.reins("restart", "--relay", `http://127.0.0.1:${port}`);
  world.client = await world.connect();
  const page = await browser.blank({ phone: true });
  const link = new URL((await world.client.call("host/pair", { here: true })).link);
  link.pathname = "/settings";
  await page.goto(link.href);
  await page.getByText("cut off from its relay").waitFor();
  expect(await button(page, "Show a code").isDisabled()).toBe(true);
  await ownRelay({ port });
  await button(page, "Show a code").click();
  await page.getByRole("img", { name: "Pairing code" }).waitFor();
});

test("a lost reply to an answer is cleared up, a role is offered only what it may do, and Home says why it is offline", async () => {
  const world = await ownWorld();
  const chat = await world.newChat({ prompt: "run touch made.txt" });
  const network = faultyNetwork();
  const page = await browser.paired(world, { chat, phone: true, prepare: network.prepare });
  await button(card(page), "Allow").click({ trial: true });
  network.toPage = false;
  await button(card(page), "Allow").click();
  await becomes(chat, "idle");
  await network.cut();
  const doubt = page.getByText("may have done it all the same");
  await doubt.waitFor();
  network.mend();
  await doubt.waitFor({ state: "detached" });

  await world.client.call("chat/setMode", { chat: chat.id, mode: "edits", seconds: 20 * 60 });
  const [device] = await world.client.call("device/list", {});
  await world.client.call("device/update", { device: device.id, role: "approve" });
  await send(page, "/config");
  await page.getByText("Not sent. ").waitFor();
  expect(await button(page, "Send again").count()).toBe(0);
  await button(page, "Change…").click();
  const dialog = page.getByRole("dialog").or(page.getByRole("alertdialog"));
  await dialog.getByText("After 10 min").waitFor();
  expect(await dialog.getByText(/30 min|2 hours/).count()).toBe(0);
  await dialog.getByText("Other").click();
  await dialog.getByRole("textbox").fill("1h");
  await dialog.getByText("can't extend a time limit").waitFor();
  expect(await button(page, "Set the limit").isDisabled()).toBe(true);
  await button(page, "Cancel").click();

  await page.getByRole("link", { name: /^All chats/ }).click();
  network.toHost = false;
  await network.cut();
  await page.getByText(/is offline\. .*host/).waitFor();
});
