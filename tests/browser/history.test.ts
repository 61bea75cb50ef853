import { readFileSync, renameSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { button, chooseInMenu, composer, sharedBrowser, timeline } from "../support/browser.ts";
import { contextOf } from "../support/history.ts";
import { continueOutside, outsideSession, transcriptPath } from "../support/outside.ts";
import { controlledTime } from "../support/time-control.ts";
import { ownWorld, sharedWorld } from "../support/world.ts";

const time = controlledTime();
const world = sharedWorld();
const browser = sharedBrowser();

const prompts = (page) => timeline(page).locator("[data-kind=user] p").allTextContents();

test("on a phone: edit and resend, read what was abandoned, rewind, and branch", async () => {
  const chat = await world.newChat();
  await chat.turn("say one");
  await chat.turn("say two");
  const page = await browser.paired(world, { chat, phone: true });
  await button(page, "Edit").nth(1).tap();
  await page.getByText("Files are not reverted.").waitFor();
  await page.getByRole("textbox", { name: "Prompt" }).fill("say three");
  await button(page, "Resend").tap();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await expect.poll(() => prompts(page)).toEqual(["say one", "say three"]);
  expect(await contextOf(chat)).toEqual(["say one", "say three"]);

  await composer(page).fill("half a thought");
  await button(page, "Rewind").nth(2).tap();
  await button(page.getByRole("dialog"), "Rewind").tap();
  await expect.poll(() => composer(page).inputValue()).toBe("history\n\nhalf a thought");
  await button(page, 'Went back to before "say two"').tap();
  const abandoned = page.getByRole("region", { name: "Abandoned turns" });
  await abandoned.getByText("say two").waitFor();
  expect(await abandoned.getByRole("button", { name: /^(?!Copy message)/ }).count()).toBe(0);

  await button(page, "Fork from here").first().tap();
  await page.getByText("Forked from").getByRole("link").waitFor();
  await expect.poll(() => prompts(page)).toEqual(["say one"]);
  await world.client.call("chat/delete", { chat: chat.id });
  await page.getByText("(deleted)").waitFor();
});

test("the menu renames, exports, archives and deletes, and another device is told", async () => {
  const chat = await world.newChat();
  await chat.turn("say hello");
  const page = await browser.paired(world, { chat });
  const other = await browser.paired(world, { chat, phone: true });
  await chooseInMenu(page, "Rename…");
  await page.getByRole("textbox", { name: "Title" }).fill("Greeting");
  await page.keyboard.press("Enter");
  for (const each of [page, other]) await each.getByRole("heading", { name: "Greeting" }).waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), chooseInMenu(page, "Export as Markdown")]);
  expect(download.suggestedFilename()).toBe("Greeting.md");
  expect(readFileSync(await download.path(), "utf8")).toContain("say hello");

  await chooseInMenu(page, "Archive");
  const link = page.getByRole("link", { name: /^Greeting/ });
  await link.waitFor({ state: "hidden" });
  await page.getByText("Archived (1)").click();
  await link.waitFor();

  await chooseInMenu(page, "Delete…");
  await button(page, "Delete").click();
  await other.getByText("This chat was deleted").waitFor();
  await page.getByRole("main", { name: "Home" }).waitFor();
});

test("the palette finds a message on an older page and scrolls to it", async () => {
  const chat = await world.newChat();
  await chat.turn("say 針 in the haystack");
  await chat.turn(`${"say more ;; read hello-world.js ;; ".repeat(55)}say the end`);
  expect((await world.client.call("chat/page", { chat: chat.id })).hasOlder).toBe(true);
  const page = await browser.paired(world);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("針 haystack");
  await page.getByRole("group", { name: "In messages" }).getByRole("option").first().click();
  await page.waitForFunction(() => {
    const [match] = CSS.highlights.get("match") ?? [];
    const top = match?.getBoundingClientRect().top;
    return String(match) === "針" && top > 0 && top < innerHeight;
  });
  expect(page.url()).toContain(chat.id);
});

test("an outside session offers its wider mode, catches up, and gives way to a new chat once it is gone", async () => {
  const world = await ownWorld({ env: time.env });
  const session = await outsideSession(world, "say outside", "bypassPermissions");
  const page = await browser.paired(world);
  const sessions = page.getByRole("link", { name: "Terminal sessions" });
  await sessions.click();
  await button(page, "Continue").click();
  await button(page, "Mode: Ask for approval").waitFor();
  await button(page, "Use Full access").click();
  await timeline(page).getByText("Mode set to Full access by").waitFor();

  // Enough rows that the host pauses as it stores them.
  const more = `${"say more ;; read hello-world.js ;; ".repeat(4)}say enough`;
  await continueOutside(world, session, more);
  await sessions.click();
  await time.holdingLongJobs(async () => {
    await button(page, "Open").click();
    await page
      .getByRole("progressbar", { name: "Importing" })
      .getByText(/^[1-9]\d*%$/)
      .waitFor();
  });
  await expect.poll(() => prompts(page)).toEqual(["say outside", more]);

  rmSync(transcriptPath(world, session.id));
  await composer(page).fill("say lost");
  await page.keyboard.press("Enter");
  await timeline(page).getByText("The agent no longer has its own record").waitFor();
  await timeline(page).getByText("lost", { exact: true }).waitFor();
});

test("on a phone: a chat whose folder was renamed is moved and retried from its failure", async () => {
  const chat = await world.newChat();
  renameSync(chat.cwd, `${chat.cwd}-renamed`);
  await chat.send("say arrived");
  const page = await browser.paired(world, { chat, phone: true });
  await button(page, "Move…").tap();
  await button(page, `${basename(chat.cwd)}-renamed`).tap();
  await button(page, "Move and retry").tap();
  await timeline(page).getByText("arrived", { exact: true }).waitFor();
  expect((await chat.state()).cwd).toBe(`${chat.cwd}-renamed`);
});
