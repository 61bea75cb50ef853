import { basename } from "node:path";
import { expect, test } from "vitest";
import { button, card, pick, send, sharedBrowser, timeline } from "../support/browser.ts";
import { TestChat } from "../support/chat.ts";
import { HELLO_WORLD, sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

test("a person picks a folder, watches the reply stream, and approves a command and a plan on two devices", async () => {
  const cwd = await world.repository();
  const desk = await browser.blank();
  await desk.goto(world.host.link);
  await desk.getByRole("textbox", { name: "Folder" }).fill(world.root);
  expect(desk.url()).not.toContain("#");
  await button(desk, basename(cwd)).click();
  await desk.evaluate(() => {
    window.seenReplies = new Set();
    const look = () => window.seenReplies.add(document.querySelector("[data-kind=assistant] article")?.textContent);
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await send(desk, "stream 2000 50");
  await expect.poll(() => desk.evaluate(() => window.seenReplies.size)).toBeGreaterThan(5);
  await button(desk, "Stop").click();
  await button(desk, "Stop").waitFor({ state: "detached" });

  await send(desk, "run touch made.txt");
  await card(desk).getByText("touch made.txt", { exact: true }).waitFor();
  const chat = new TestChat(world, await world.client.call("chat/get", { chat: basename(desk.url()) }));
  expect(chat.cwd).toBe(cwd);
  expect(chat.file("made.txt")).toBeUndefined();
  await expect.poll(() => desk.title()).toMatch(/^\(1\) /);

  const phone = await browser.paired(world, { phone: true, chat });
  await card(phone).getByText("touch made.txt", { exact: true }).waitFor();
  await button(phone, "Allow").tap();
  await timeline(desk)
    .getByText(/^Allowed by /)
    .waitFor();
  await chat.idle();
  expect(await card(desk).count()).toBe(0);
  expect(chat.file("made.txt")).toBe("");

  await pick(desk, "Mode", "Plan");
  await send(desk, "propose Greet **Reins** instead ;; edit hello-world.js world => Reins");
  await card(phone).locator("strong", { hasText: "Reins" }).waitFor();
  await button(desk, "Continue in: Ask for approval").waitFor();
  expect(chat.file("hello-world.js")).toBe(HELLO_WORLD);
  await pick(desk, "Continue in", "Accept edits");
  await button(desk, "Approve plan").click();

  await timeline(desk).getByText('console.log("Hello, Reins!");', { exact: true }).waitFor();
  await button(phone, "Mode: Accept edits").waitFor();
  await expect.poll(() => chat.file("hello-world.js")).toContain("Hello, Reins!");
  expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
