import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reinsClaude } from "../agent/terminal/rig.ts";
import { codex, worldWith } from "../conformance/subjects.ts";
import { button, chooseInMenu, composer, pick, send, sharedBrowser, timeline } from "../support/browser.ts";

const world = worldWith(codex);
const browser = sharedBrowser();

test("the app offers the installed agents and their options, and forks to another", async () => {
  writeFileSync(world.paths.config, JSON.stringify({ agents: { gemini: { command: "no-such-gemini" } } }));
  const chat = await world.newChat({ prompt: "say hello" });
  await chat.idle();
  const page = await browser.paired(world, { chat });
  await chooseInMenu(page, "Fork to Codex");
  await timeline(page).getByText("gets the conversation so far as text").waitFor();
  await button(page, "Options").click();
  await page.getByRole("group", { name: "Fast mode" }).getByRole("menuitemradio", { name: /^On/ }).click();
  await button(page, "Options: Fast mode").waitFor();
  await send(page, "say working ;; hang");
  await timeline(page).getByText("working", { exact: true }).waitFor();
  await composer(page).fill("later");
  await button(page, "Steer now").waitFor();

  await page.getByRole("link", { name: "New chat" }).click();
  await pick(page, "Agent", "Claude Code");
  await button(page, "Agent: Claude Code").click();
  await expect.poll(() => page.getByRole("menuitemradio").allTextContents()).toEqual(["Claude Code", "Codex"]);
  await page.getByRole("menuitemradio", { name: "Codex" }).click();
  await page.getByRole("button", { name: /^Mode: / }).click();
  await page
    .getByRole("menuitemradio", { name: /read-only sandbox/ })
    .first()
    .waitFor();
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Settings" }).click();
  const absent = page.getByRole("region", { name: "Agents that are not installed" });
  await absent.getByText("npm install -g @google/gemini-cli").waitFor();
});

test("a fork to another agent asks before it loses a restriction", async () => {
  const { chat } = await reinsClaude(world, ["--disallowedTools", "Bash(git push:*)"]);
  const page = await browser.paired(world, { chat });
  const forks = async () =>
    (await world.client.call("chat/list", {})).filter((each) => each.forkedFrom?.chat === chat.id);
  await chooseInMenu(page, "Fork to Codex");
  await page.getByRole("dialog").getByText("restricted by --disallowedTools, which Codex can't take").waitFor();
  expect(await forks()).toEqual([]);
  await button(page, "Fork without them").click();
  await expect.poll(forks).toMatchObject([{ agent: "codex" }]);
});
