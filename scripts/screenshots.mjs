// Walks through `reins demo` and saves its main screens, at a desk and on a phone, in light and dark.
// Usage: node scripts/screenshots.mjs [folder]
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { launchOptions } from "./chromium.mjs";

const SIZES = {
  desk: { viewport: { width: 1440, height: 900 } },
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 },
};

const root = join(import.meta.dirname, "..");
const folder = process.argv[2] ?? join(root, "dist/screenshots");

execFileSync(process.execPath, [join(root, "scripts/prepare.mjs")], { stdio: "inherit" });
const demo = spawn(process.execPath, [join(root, "dist/node/reins.js"), "demo", "--no-open", "--json"], {
  stdio: ["ignore", "pipe", "inherit"],
});
const browser = await chromium.launch(launchOptions());
try {
  await walk(await started());
  console.log(`Saved in ${folder}`);
} finally {
  await browser.close();
  if (demo.kill()) await once(demo, "exit");
}

async function started() {
  let printed = "";
  for await (const line of createInterface(demo.stdout)) {
    printed += line;
    if (line.endsWith("}") && !line.startsWith(" ")) return JSON.parse(printed);
  }
  throw new Error("The demo did not start.");
}

/** Fills the demo with other chats, one at a time so that their order is always the same. */
function runErrands({ home, cwd }) {
  const reins = (...args) =>
    spawnSync(process.execPath, [join(root, "dist/node/reins.js"), ...args, "--json"], { env: { REINS_HOME: home } });
  const errands = JSON.parse(readFileSync(join(root, "src/demo/errands.json"), "utf8"));
  for (const { folder, prompt, working } of errands) {
    const path = join(cwd, "..", folder);
    mkdirSync(path, { recursive: true });
    const { id } = JSON.parse(reins("new", prompt, "--cwd", path).stdout);
    if (working) continue;
    reins("wait", id);
    reins("sleep", id);
  }
  return errands;
}

async function walk({ link, ...sample }) {
  const desk = await browser.newPage(SIZES.desk);
  const button = (name, page = desk) => page.getByRole("button", { name, exact: true }).first();
  const follow = (name, page = desk) => page.getByRole("link", { name }).first().click();
  await desk.goto(link);
  await button("Send").waitFor();
  const phone = await browser.newPage({ ...SIZES.phone, storageState: await desk.context().storageState() });
  await phone.goto(desk.url());
  const onBoth = (act) => Promise.all([desk, phone].map(act));
  const visit = (path) => onBoth((page) => page.goto(new URL(path, link).href));

  /** Waits on both devices until the button with that name can be pressed. */
  async function shoot(screen, readyButton) {
    for (const [size, page] of Object.entries({ desk, phone })) {
      if (readyButton) await button(readyButton, page).click({ trial: true });
      await page.mouse.move(0, 0);
      // Trying a button may have scrolled it to the middle.
      if (screen === "home") await page.locator("main > div").evaluate((list) => list.scrollTo(0, 0));
      for (const colorScheme of ["dark", "light"]) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(folder, `${screen}-${size}-${colorScheme}.png`), animations: "disabled" });
      }
    }
  }

  await shoot("new", "Accept");
  await button("Accept").click();
  await button("Send").click();
  await desk.waitForURL("**/chat/*");
  const chat = desk.url();
  await phone.goto(chat);
  await shoot("plan", "Approve plan");
  const errands = runErrands(sample);
  for (const { prompt } of errands.filter((errand) => !errand.unread)) {
    await follow(prompt);
    await desk.getByRole("link", { name: `${prompt} unread` }).waitFor({ state: "hidden" });
  }
  await visit(chat);
  await button("Approve plan").click();
  await shoot("edit", "Allow");
  await button("Allow").click();
  await desk.getByText("The fix is in").waitFor();
  await shoot("command", "Allow");
  await visit("/");
  await shoot("home", "Allow");
  await visit(chat);
  await button("Allow").click();
  await onBoth((page) => page.getByText("to work with a real model").waitFor());
  await shoot("done");
  await onBoth((page) => page.getByRole("textbox", { name: "Message" }).fill("Now do the same in @s"));
  await onBoth((page) => page.getByRole("option").first().waitFor());
  await shoot("mention");
  await onBoth((page) => page.getByRole("textbox", { name: "Message" }).clear());
  await onBoth((page) => button(/^Mode:/, page).click());
  await onBoth((page) => page.getByRole("menu").waitFor());
  await shoot("modes");

  await visit(chat);
  await button("Commit").click();
  await button("Commit 1 file").click();
  await desk.getByRole("dialog", { name: /^Commit/ }).waitFor({ state: "detached" });
  await visit(chat);
  await onBoth((page) => button("Merge", page).click());
  const confirmMerge = (page) => page.getByRole("dialog").getByRole("button", { name: "Merge", exact: true });
  await onBoth((page) => confirmMerge(page).click({ trial: true }));
  await shoot("merge");
  await confirmMerge(desk).click();
  await visit(chat);
  await shoot("merged", "Clean up");

  await visit("/settings");
  await onBoth((page) => button("Show a code", page).click());
  await shoot("settings", "Hide the code");
  await onBoth((page) => page.keyboard.press("?"));
  await shoot("shortcuts", "Close");
  await visit("/");
  await onBoth((page) => button("Search", page).click());
  await shoot("palette", "Close");
  await onBoth((page) => page.getByRole("combobox").fill("test"));
  await onBoth((page) => page.locator("mark").first().waitFor());
  await shoot("search");

  await onBoth((page) => page.keyboard.press("Escape"));
  await onBoth((page) => page.evaluate(() => navigator.serviceWorker.ready.then(() => {})));
  demo.kill();
  await once(demo, "exit");
  await visit("/");
  await shoot("offline", "Try now");
  await visit(chat);
  await shoot("offline-chat", /^Try now/);
}
