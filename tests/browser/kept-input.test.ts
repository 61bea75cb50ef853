import { expect, test } from "vitest";
import { button, card, composer, faultyNetwork, pick, send, sharedBrowser, timeline } from "../support/browser.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

test("New chat shows the saved settings, keeps its choices, and starts one chat although the reply is lost", async () => {
  const { cwd } = await world.client.call("chat/get", { chat: (await world.newChat()).id });
  await world.client.call("config/set", { key: "agents.claude.effort", value: "low" });
  const network = faultyNetwork();
  const page = await browser.paired(world, { prepare: network.prepare });
  await page.getByRole("button", { name: "Effort: Low" }).waitFor();
  await page.getByRole("textbox", { name: "Folder" }).fill(cwd);
  await pick(page, "Mode", "Plan");
  await composer(page).fill("say started once");
  await page.reload();
  await page.getByRole("button", { name: "Mode: Plan" }).waitFor();

  // The reply is dropped from the moment that the attempt is stored, which is just before it is sent.
  await page.exposeFunction("dropReplies", () => {
    network.toPage = false;
  });
  await page.evaluate(() => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (slot, value) {
      if (slot.includes("choices.start")) window.dropReplies();
      setItem.call(this, slot, value);
    };
  });
  await button(page, "Send").click();
  const started = async () =>
    (await world.client.call("chat/list", {})).filter(({ title }) => title.includes("started once"));
  await expect.poll(started).toHaveLength(1);
  await network.cut();
  await page.getByText("the chat may have started").waitFor();
  await page.reload();
  expect(await composer(page).inputValue()).toBe("say started once");
  network.mend();
  await timeline(page).getByText("started once", { exact: true }).waitFor();
  expect(await started()).toMatchObject([{ mode: "plan", effort: "low" }]);
  await page.goto(new URL("/new", page.url()).href);
  await page.getByRole("button", { name: "Mode: Ask" }).waitFor();
  expect(await composer(page).inputValue()).toBe("");
});

test("New chat keeps its model and worktree tick after a visit elsewhere, and follows a default that is narrowed", async () => {
  const other = await world.newChat();
  await world.client.call("config/set", { key: "agents.claude.mode", value: "full" });
  const page = await browser.paired(world);
  const tick = page.getByRole("checkbox", { name: "Work in a new worktree" });
  await page.getByRole("button", { name: "Mode: Full access" }).waitFor();
  await pick(page, "Model", "Haiku");
  await tick.check();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.goBack();
  await page.getByRole("button", { name: "Model: Haiku" }).waitFor();
  expect(await tick.isChecked()).toBe(true);

  await composer(page).fill("say narrowed");
  await world.client.call("config/set", { key: "agents.claude.mode", value: "ask" });
  await page.getByRole("button", { name: "Mode: Ask" }).waitFor();
  await button(page, "Send").click();
  await timeline(page).getByText("narrowed", { exact: true }).waitFor();
  const started = (await world.client.call("chat/list", {})).find(({ title }) => title.includes("narrowed"));
  expect(started).toMatchObject({ mode: "ask", model: "haiku", worktree: { source: other.cwd } });
});

test("an unsent message is marked, can be cancelled, and outlives its chat", async () => {
  const chat = await world.newChat();
  const network = faultyNetwork();
  const page = await browser.paired(world, { chat, prepare: network.prepare });
  network.toHost = false;
  await network.cut();
  await page.getByRole("alert").getByText("Offline").waitFor();
  await send(page, "say second thoughts");
  await page.getByRole("link").getByText("Unsent").waitFor();
  await button(page, "Cancel sending").click();
  expect(await composer(page).inputValue()).toBe("say second thoughts");
  await page.getByText("Unsent").waitFor({ state: "detached" });

  await send(page, "say too late");
  await composer(page).fill("a draft");
  await world.client.call("chat/delete", { chat: chat.id });
  network.mend();
  const kept = page.getByRole("region", { name: "Not sent" });
  await kept.getByText("say too late").waitFor();
  await page.goto(new URL("/", page.url()).href);
  await kept.getByText("its chat was deleted").waitFor();
  expect((await kept.getByRole("listitem").allInnerTexts()).map((text) => text.trim()).sort()).toEqual([
    "a draft",
    "say too late",
  ]);
});

test("two tabs share a plan's comments and level, and approving asks before it drops them", async () => {
  const chat = await world.newChat({ mode: "plan", prompt: "propose First step\n\nSecond step" });
  const page = await browser.paired(world, { chat });
  const other = await page.context().newPage();
  await other.goto(page.url());
  // A tab in the background draws once a second, and each click waits for two frames.
  await page.bringToFront();
  await pick(page, "Continue in", "Accept edits");
  for (const tab of [page, other]) {
    await tab.bringToFront();
    await button(tab, "Review").click();
  }
  for (const [tab, line] of [
    [page, "First step"],
    [other, "Second step"],
  ]) {
    await tab.bringToFront();
    await tab.getByRole("dialog").getByText(line).click();
    await tab.getByRole("textbox", { name: "Comment", exact: true }).fill(`About ${line}`);
    await button(tab, "Done").click();
  }
  await page.bringToFront();
  await button(page, "Send 2 comments").waitFor();
  await page.reload();
  await button(page, "Approve plan").click();
  await page.getByRole("dialog", { name: "Approve and discard 2 comments?" }).waitFor();
  await button(page, "Discard and approve").click();
  await chat.until(({ mode, status }) => mode === "edits" && status === "idle");

  await button(page, "Edit").click();
  const prompt = page.getByRole("textbox", { name: "Prompt" });
  await prompt.fill("say reworded");
  await page.mouse.click(5, 5);
  expect(await prompt.isVisible()).toBe(true);
  await page.reload();
  await button(page, "Edit").click();
  expect(await prompt.inputValue()).toBe("say reworded");
});

test("on a short screen, the command and its buttons are both in sight", async () => {
  const chat = await world.newChat({ prompt: "run touch short-screen.txt" });
  await chat.request();
  for (const prompt of ["say one", "say two", "say three"])
    await world.client.call("chat/send", { chat: chat.id, prompt });
  const page = await browser.paired(world, { phone: true, chat });
  const parts = [card(page).locator("pre"), button(page, "Allow"), button(page, "Deny")];
  const isUncovered = (element) => {
    const { left, top, bottom, width } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
  };
  for (const [width, height] of [
    [844, 390],
    [375, 553],
    [844, 340],
    [390, 844],
    [1440, 900],
  ]) {
    await page.setViewportSize({ width, height });
    for (const part of parts)
      await expect.poll(() => part.evaluate(isUncovered), { message: `${width}×${height}` }).toBe(true);
  }
  await page.setViewportSize({ width: 844, height: 340 });
  await send(page, "say four");
  await chat.until(({ queue }) => queue.length === 4);

  // A long command scrolls inside its card, which leaves the buttons where they are.
  const long = await world.newChat({ prompt: `run touch ${"a-long-name ".repeat(200)}` });
  await page.goto(new URL(`/chat/${long.id}`, page.url()).href);
  await expect.poll(() => button(page, "Allow").evaluate(isUncovered)).toBe(true);
});

test("what was written for a request is offered back when someone else answers it", async () => {
  const chat = await world.newChat({ prompt: "run touch elsewhere.txt" });
  const page = await browser.paired(world, { chat });
  await button(page, "Deny with a message").click();
  await page.getByRole("textbox", { name: "What should it do instead?" }).fill("Use another name");
  await world.client.call("chat/answer", { chat: chat.id, answer: { type: "deny" } });
  await button(page, "Use in a message").click();
  expect(await composer(page).inputValue()).toBe("Use another name");
});

test("a queued message waits while it is edited, also across a restart and a reload, and goes out in its new words", async () => {
  const chat = await world.newChat({ prompt: "run touch queued.txt" });
  await chat.request();
  await world.client.call("chat/send", { chat: chat.id, prompt: "say old words" });
  const page = await browser.paired(world, { chat, installed: true });
  await button(page, "Edit queued message").click();
  await page.getByRole("textbox", { name: "Queued message" }).fill("say new words");
  await chat.allow();
  await chat.until(({ status }) => status === "idle");
  await world.reins("restart");
  world.client = await world.connect();
  await page.reload();
  await page.getByText("Being edited").waitFor();
  await button(page, "Edit queued message").click();
  await button(page, "Save").click();
  await timeline(page).getByText("new words", { exact: true }).waitFor();
  expect(world.modelCalls("old words")).toEqual([]);
});
