import { basename } from "node:path";
import { expect, test } from "vitest";
import { hasPrograms } from "../../scripts/programs.mjs";
import { button, card, pick, send, sharedBrowser, timeline } from "../support/browser.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

test("Full access stays when another browser sends, and does not spread to a new chat", async () => {
  const chat = await world.newChat();
  const first = await browser.paired(world, { chat });
  const second = await browser.paired(world, { chat, phone: true });
  await pick(first, "Mode", "Full access");
  await send(second, "run touch x");
  await timeline(first)
    .getByText(/^done:/)
    .waitFor();
  expect(chat.file("x")).toBe("");
  for (const page of [first, second]) await button(page, "Mode: Full access").waitFor();

  await first.getByRole("link", { name: "New chat" }).click();
  await button(first, "Mode: Ask for approval").waitFor();
  await send(first, "run touch y");
  await card(first).waitFor();
  expect(await world.client.call("chat/get", { chat: basename(first.url()) })).toMatchObject({ mode: "ask" });
  expect(chat.file("y")).toBeUndefined();
});

test.runIf(hasPrograms("sandbox"))(
  "a card's Sandbox link takes no tap before its buttons do, and then runs the command there",
  async () => {
    const chat = await world.newChat({ mode: "edits" });
    const page = await browser.paired(world, { chat, phone: true });
    // After this, the page knows that the agent offers Sandbox.
    await pick(page, "Mode", "Ask for approval");
    await button(page, "Mode: Ask for approval").waitFor();
    // The guard is brief, so the page itself notes each state that it draws.
    await page.evaluate(() => {
      window.states = new Set();
      new MutationObserver(() => {
        const link = document.querySelector("[data-request] p > button");
        const isGuarded = document.querySelector("[data-request] > fieldset")?.ariaDisabled === "true";
        if (link && isGuarded) window.states.add(getComputedStyle(link).pointerEvents);
      }).observe(document.body, { subtree: true, childList: true, attributes: true });
    });
    await chat.send("run touch x");
    await button(page, "Switch to Sandbox and run it").tap();
    await until(() => chat.file("x") === "");
    expect((await chat.idle()).mode).toBe("sandbox");
    expect(await page.evaluate(() => [...window.states])).toEqual(["none"]);
  },
);

test("a plan offers the level from before Plan, and rejecting it sends the feedback", async () => {
  const chat = await world.newChat({ mode: "edits" });
  const page = await browser.paired(world, { chat });
  await pick(page, "Mode", "Plan");
  await send(page, "plan");
  await button(page, "Continue in: Accept edits").waitFor();
  await button(page, "Reject…").click();
  await card(page).getByRole("textbox").fill("Add a test first");
  await button(page, "Send feedback").click();
  await timeline(page)
    .getByText(/^plan rejected:.*Add a test first/)
    .waitFor();
  await button(page, "Mode: Plan").waitFor();
  expect(chat.file("plan-done.txt")).toBeUndefined();
});

test("a folder with configuration is asked about, and a chat that runs without it offers Trust", async () => {
  const cwd = await world.repository({ ".claude/settings.json": '{ "env": { "FROM_FOLDER": "1" } }' });
  const page = await browser.paired(world);
  await page.getByRole("textbox", { name: "Folder" }).fill(cwd);
  await send(page, "say hello");
  await page.getByText(".claude/settings.json").waitFor();
  await button(page, "Start without it").click();
  await button(page, "Trust").click();
  await button(page, "Trust").waitFor({ state: "detached" });
  expect(await world.client.call("folder/inspect", { path: cwd, agent: "claude" })).toMatchObject({ trusted: true });
});

test("the mode picker works by keyboard, and gives the focus back", async () => {
  const page = await browser.paired(world, { chat: await world.newChat() });
  await page.locator("button:enabled", { hasText: "Ask for approval" }).press("Enter");
  await page.locator("[role=menu]:focus-within").waitFor();
  await page.keyboard.press("End");
  await page.locator("[role=menuitem]:focus", { hasText: "With a time limit" }).waitFor();
  await page.keyboard.press("ArrowUp");
  await page.locator("[role=menuitemradio]:focus", { hasText: "Full access" }).waitFor();
  await page.keyboard.press("Enter");
  await page.locator("button:focus", { hasText: "Full access" }).waitFor();
});
