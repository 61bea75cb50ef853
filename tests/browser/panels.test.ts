import { expect, test } from "vitest";
import { writeFiles } from "../../src/demo/repository.ts";
import { becomes, button, chooseInMenu, composer, send, sharedBrowser } from "../support/browser.ts";
import { BROKEN_MCP_CONFIG } from "../support/mcp.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

test("the app has what the terminal UI has: panels, project rules, suggestions and earlier prompts", async () => {
  const cwd = await world.repository({ ".mcp.json": BROKEN_MCP_CONFIG });
  const chat = await world.newChat({ cwd, trust: true, model: "fable", prompt: "say first" });
  const page = await browser.paired(world, { chat });
  const panel = page.getByRole("dialog");
  const typed = () => composer(page).inputValue();
  const command = async (text) => {
    await composer(page).fill(text);
    await button(page, "Send").click();
  };
  await chat.idle();
  await send(page, "run git tag -f marker");
  await becomes(chat, "waiting");
  await button(page, "Always allow in this project").click();
  await becomes(chat, "idle");

  for (const [key, text] of [
    ["ArrowUp", "run git tag -f marker"],
    ["ArrowUp", "say first"],
    ["ArrowDown", "run git tag -f marker"],
    ["ArrowDown", ""],
  ]) {
    await composer(page).press(key);
    await expect.poll(typed).toBe(text);
  }

  await command("/permissions");
  await page.getByRole("button", { name: /^Revoke Bash/ }).click();
  await chat.until(({ project }) => project.rules.length === 0);
  await page.keyboard.press("Escape");

  await command("/mcp");
  await panel.getByText("Failed").first().waitFor();
  await writeFiles(cwd, { repaired: "" });
  await button(page, "Reconnect notes").click();
  await panel.getByText("Connected ·").waitFor();
  await button(page, "Close").click();

  await composer(page).fill("/greet");
  await page.getByRole("option", { name: /Says hello/ }).click();
  expect(await typed()).toBe("/mcp__notes__greet ");
  await composer(page).fill("@expl");
  await page.getByRole("option", { name: /^agent-Explore/ }).click();
  expect(await typed()).toBe("@agent-Explore ");

  await command("/fast");
  await button(page, "Options: Fast mode").waitFor();

  await page.getByTitle("Show what fills the context").click();
  await panel.getByText("System tools").waitFor();
  await button(page, "Close").click();

  const other = await world.repository();
  await chooseInMenu(page, "Extra folders…");
  await panel.getByRole("textbox", { name: "Folder" }).fill(other);
  await button(page, "Add this folder").click();
  await button(page, `Remove ${other}`).waitFor();
  expect((await chat.state()).extraFolders).toEqual([other]);
  expect(await chat.items("user")).toHaveLength(2);
});
