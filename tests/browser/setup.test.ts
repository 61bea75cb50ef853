import { expect, test } from "vitest";
import { button, chooseInMenu, composer, sharedBrowser, timeline } from "../support/browser.ts";
import { checkout } from "../support/checkout.ts";
import { DEV_SERVER } from "../support/dev-server.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

test("a phone takes the offer, watches a set-up fail and run again, and accepts a changed command", async () => {
  const files = { ".gitignore": ".env\n", "package-lock.json": "{}", "package.json": '{"scripts":{"test":"true"}}' };
  const main = checkout(await world.repository(files));
  main.write(".env", "KEY=copied\n");
  await world.newChat({ cwd: main.cwd });
  const page = await browser.paired(world, { phone: true });
  await page.getByRole("checkbox", { name: /worktree/ }).check();
  await page.getByText("npm ci").waitFor();
  await button(page, "Use these").click();
  const commands = () => world.client.call("commands/get", { path: main.cwd });
  await expect
    .poll(commands)
    .toMatchObject({ commands: [{ text: "npm ci" }, { text: "npm test" }], include: [".env"] });

  const setup = 'cat .env; until [ -e "$REINS_ROOT/go" ]; do sleep 0.05; done; echo No such package; exit 7';
  await world.client.call("commands/save", { path: main.cwd, changes: { setup } });
  await composer(page).fill("say ready");
  await button(page, "Send").click();
  await timeline(page).getByText("KEY=copied").waitFor();
  main.write("go", "");
  await page.getByRole("alert").getByText("Set-up failed with exit code 7").waitFor();
  await button(page, "Run again").click();
  await button(page, "Set-up failed with exit code 7").nth(1).waitFor();

  await chooseInMenu(page, "Project commands…");
  await page.getByRole("textbox", { name: "Set-up" }).fill("");
  main.write("reins.json", '{ "setup": "echo from the file" }');
  await button(page, "Save").click();
  await page.getByText("Run this project's commands?").waitFor();
  await button(page, "Accept").click();
  await page.getByRole("article", { name: "Agent" }).getByText("ready").waitFor();
  await button(page, "Set-up finished").click();
  await timeline(page).getByText("from the file", { exact: true }).waitFor();

  await world.client.call("commands/save", { path: main.cwd, changes: { setup: "false" } });
  const second = await world.newChat({ cwd: main.cwd, worktree: true, prompt: "say anyway" });
  await page.goto(new URL(`/chat/${second.id}`, page.url()).href);
  await button(page, "Start anyway").click();
  await page.getByRole("article", { name: "Agent" }).getByText("anyway").waitFor();
});

test("a person runs a dev server, and edits a file that changes under them", async () => {
  const files = { "server.js": DEV_SERVER, "notes.txt": "\ufeffone\r\ntwo\r\nthree\n" };
  const main = checkout(await world.repository(files));
  const chat = await world.newChat({ cwd: main.cwd });
  const page = await browser.paired(world, { chat });
  await chooseInMenu(page, "Servers");
  await button(page, "Add").click();
  await page.getByRole("textbox", { name: "Command" }).fill("node server.js 127.0.0.1");
  await button(page, "Add and start").click();
  const [web, ports] = ["web", "Ports"].map((name) => page.getByRole("region", { name, exact: true }));
  const log = await web.getByText(/Ready on \d+/).textContent();
  await ports.getByText(`localhost:${log.split(" ").at(-1)}`).waitFor();
  await button(web, "Stop").click();
  await ports.getByText("Nothing in this workspace listens").waitFor();

  const openNotes = async () => {
    await chooseInMenu(page, "Files");
    await button(page, "notes.txt").click();
  };
  await openNotes();
  await button(page, "Open in editor").waitFor();
  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Text of notes.txt" }).waitFor();
  // Outside a field, these letters are shortcuts.
  await page.keyboard.type("nh ");
  await page.reload();
  await openNotes();
  await button(page, "Go on editing").click();
  await page.getByText("nh one").waitFor();
  main.write("notes.txt", "\ufeffone\r\ntwo\r\nTHREE\n");
  await page.keyboard.press("ControlOrMeta+s");
  await button(page, "Keep both changes").click();
  expect(main.read("notes.txt")).toBe("\ufeffone\r\ntwo\r\nTHREE\n");
  await button(page, "Save").click();
  await button(page, "Done").click();
  await page.getByRole("region", { name: "notes.txt" }).getByText("nh one").waitFor();
  expect(main.read("notes.txt")).toBe("\ufeffnh one\r\ntwo\r\nTHREE\n");
});

test("a phone starts a chat with its check and a budget, raises that, and is told of a weakened check", async () => {
  const cwd = await world.repository({ "check.sh": "echo 1 test failed; exit 1\n" });
  await world.client.call("commands/save", { path: cwd, changes: { check: "sh check.sh" } });
  await world.newChat({ cwd });
  const page = await browser.paired(world, { phone: true });
  await page.goto(new URL("/new", page.url()).href);
  await page.getByRole("checkbox", { name: "Work until the check passes" }).check();
  await button(page, "More options").click();
  await button(page, "Budget…").click();
  await page.getByRole("textbox", { name: "Cost" }).fill("0.000001");
  await button(page, "Save").click();
  await composer(page).fill("say started");
  await button(page, "Send").click();
  await button(page, "Raise…").click();
  await page.getByRole("textbox", { name: "Cost" }).fill("5");
  await button(page, "Save and go on").click();
  await page.getByRole("alert").getByText("The check failed after 3 rounds of fixes.").waitFor();

  checkout(cwd).write("check.sh", "true\n");
  await button(page, "Keep trying").click();
  await button(page, "Check passed").first().waitFor();
  await page.getByRole("button", { name: /^Changes/ }).click();
  await page.getByText("What the check runs has changed").waitFor();
});
