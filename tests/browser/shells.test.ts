import { expect, test } from "vitest";
import { button, chooseInMenu, composer, sharedBrowser } from "../support/browser.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld({ env: { SHELL: "/bin/bash" } });
const browser = sharedBrowser();

const rows = (page) => page.locator(".xterm-rows");
const shows = (page, text) => rows(page).getByText(text).first().waitFor();

test("a desk and a phone share a shell that outlives a reload, and its text goes to the composer", async () => {
  const chat = await world.newChat();
  const desk = await browser.paired(world, { chat });
  await chooseInMenu(desk, "Shell");
  await shows(desk, /[$#]/);
  await desk.keyboard.type("PS1='$ '; echo @marked$((6*7))\n");
  await shows(desk, "@marked42");
  await desk.reload();
  await chooseInMenu(desk, "Shell");
  // A row that is drawn anew just then has no box.
  const word = await until(() => rows(desk).getByText("@marked42").boundingBox());
  await desk.mouse.dblclick(word.x + 20, word.y + 5);
  await button(desk, "Add to message").click();
  expect(await composer(desk).inputValue()).toBe("```text\n\\@marked42\n```\n");

  const phone = await browser.paired(world, { chat, phone: true });
  await chooseInMenu(phone, "Shell");
  await shows(phone, "@marked42");
  await button(phone, "Fit to this screen").tap();
  await button(desk, "Fit to this screen").waitFor();
  await rows(phone).tap({ force: true });
  await phone.keyboard.type("clear; ls hello-w");
  await button(phone, "Tab").tap();
  await shows(phone, "world.js");
  await button(phone, "Ctrl").tap();
  await phone.keyboard.type("uecho started$?; cat -v\n");
  await shows(phone, "started0");
  for (const key of ["Esc", "Up"]) await button(phone, key).tap();
  await shows(desk, "^[^[[A");
  // A keyboard's Escape goes to the shell too, and does not close the sheet.
  await phone.keyboard.press("Escape");
  await shows(phone, "^[^[[A^[");
  await button(phone, "Interrupt").tap();
  await shows(phone, "^C");

  await button(phone, "Select").tap();
  await phone.locator("dialog pre").selectText();
  await button(phone, "Add to message").tap();
  await expect.poll(() => composer(phone).inputValue()).toContain("started0");

  await button(desk, "New shell").click();
  await desk.getByRole("button", { name: "Shell 2", pressed: true }).waitFor();
  await button(desk, "End this shell").click();
  await button(desk, "End shell").click();
  await shows(desk, "started0");
  await rows(desk).click({ force: true });
  await desk.keyboard.type("exit 3\n");
  await desk.getByText("The shell exited with code 3.").waitFor();
});
