// Walks through `reins demo --busy` and saves its main screens, at a desk and on a phone, in light and dark.
// Usage: node scripts/screenshots.mjs [folder] [--docs]
// `--docs` takes only the manual's pictures, into docs/images. It needs pngquant, and the Inter font.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { launchOptions } from "./chromium.mjs";

const SIZES = {
  desk: { viewport: { width: 1440, height: 900 } },
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 },
};

/** These are the manual's pictures, by the shot that each is. `only` or `clip` selects a part of the screen. */
const PUBLISHED = {
  "home-desk-light": { name: "home" },
  "plan-phone-dark": { name: "phone" },
  "command-desk-light": { name: "chat" },
  "review-desk-light": { name: "review" },
  "queue-desk-light": { name: "merge", only: "dialog[open]" },
  "schedules-desk-light": { name: "schedules", clip: { x: 470, y: 56, width: 770, height: 260 } },
  "doctor-desk-dark": { name: "doctor", only: ".xterm-screen" },
  "terminal-desk-dark": { name: "terminal", only: ".xterm-screen" },
  "terminal-phone-dark": { name: "terminal-card", only: '[aria-label^="Request: "]' },
  "update-phone-light": { name: "update", clip: { x: 0, y: 0, width: 390, height: 104 } },
};

const { values, positionals } = parseArgs({ options: { docs: { type: "boolean" } }, allowPositionals: true });
const root = join(import.meta.dirname, "..");
const folder = positionals[0] ?? join(root, values.docs ? "docs/images" : "dist/screenshots");

execFileSync(process.execPath, [join(root, "scripts/prepare.mjs")], { stdio: "inherit" });
const program = join(root, "dist/node/reins.js");
const demo = spawn(process.execPath, [program, "demo", "--busy", "--no-open", "--json"], {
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

async function save(page, shot, colorScheme) {
  const { name, only, clip } = values.docs ? (PUBLISHED[shot] ?? {}) : { name: shot };
  if (!name) return;
  const path = join(folder, `${name}.png`);
  await page.emulateMedia({ colorScheme });
  await (only ? page.locator(only).first() : page).screenshot({ path, clip, animations: "disabled" });
  if (values.docs) execFileSync("pngquant", ["--force", "--strip", "--nofs", "--output", path, path]);
}

/** Claude Code's UI would otherwise begin with its welcome, which calls its vendor, and with two questions. */
function skipWelcome(demoHome, folder) {
  const file = join(demoHome, ".claude/.claude.json");
  const settings = {
    ...JSON.parse(readFileSync(file, "utf8")),
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["sk-ant-scripted-dummy-key".slice(-20)] },
    projects: { [folder]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(file, JSON.stringify(settings));
}

async function walk({ link, home }) {
  const desk = await browser.newPage(SIZES.desk);
  const button = (name, page = desk) => page.getByRole("button", { name, exact: true }).first();
  await desk.goto(link);
  await desk.getByRole("link", { name: "New chat" }).first().click();
  await button("Send").waitFor();
  const phone = await browser.newPage({ ...SIZES.phone, storageState: await desk.context().storageState() });
  for (const page of [desk, phone]) page.setDefaultTimeout(60_000);
  await phone.goto(desk.url());
  const onBoth = (act) => Promise.all([desk, phone].map(act));
  const visit = (path) => onBoth((page) => page.goto(new URL(path, link).href));

  /** Waits on both devices until the button with that name can be pressed. */
  async function shoot(screen, readyButton) {
    for (const [size, page] of Object.entries({ desk, phone })) {
      if (readyButton) await button(readyButton, page).click({ trial: true });
      await page.mouse.move(0, 0);
      for (const colorScheme of ["dark", "light"]) await save(page, `${screen}-${size}-${colorScheme}`, colorScheme);
    }
  }

  await shoot("new", "Accept");
  await button("Accept").click();
  await button("Send").click();
  await desk.waitForURL("**/chat/*");
  const chat = desk.url();
  await phone.goto(chat);
  await shoot("plan", "Approve plan");
  await button("Approve plan").click();
  await shoot("edit", "Allow");
  await button("Allow").click();
  await desk.getByText("The fix is in").waitFor();
  await shoot("command", "Allow");
  await button("Allow").click();
  await onBoth((page) => page.getByText("to work with a real model").waitFor());
  await shoot("done");
  await onBoth((page) => button("Changes", page).click());
  await onBoth((page) => page.getByText("Show more lines").first().waitFor());
  await shoot("review");
  await visit(chat);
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
  await visit("/");
  await onBoth((page) => page.getByRole("link", { name: /cent.*\+3/ }).waitFor());
  await shoot("home");
  await onBoth(async (page) => {
    await button("Merge…", page).click();
    await page.getByRole("menuitem", { name: /storefront/ }).click();
    for (const name of [/cart total/, /for free/])
      await page.getByRole("dialog").getByRole("checkbox", { name }).check();
  });
  await shoot("queue", "Merge 2");
  await button("Merge 2").click();
  await visit("/schedules");
  await shoot("schedules", "Run now");

  await visit(chat);
  await onBoth((page) => button("Merge", page).click());
  const confirmMerge = (page) => page.getByRole("dialog").getByRole("button", { name: "Merge", exact: true });
  await onBoth((page) => confirmMerge(page).click({ trial: true }));
  await shoot("merge");
  await confirmMerge(desk).click();
  await visit(chat);
  await shoot("merged", "Clean up");

  // The app's own shell serves as the terminal, in a window that is as high as the picture should be.
  const [demoHome, storefront] = [join(home, ".."), join(home, "../storefront")];
  const run = (command) => desk.keyboard.type(`${command}\n`);
  const printed = (text) => desk.locator(".xterm-rows").getByText(text).first().waitFor();
  skipWelcome(demoHome, storefront);
  await button("Chat menu").click();
  await desk.getByRole("menuitem", { name: "Shell" }).click();
  await desk.setViewportSize({ width: 1740, height: 320 });
  await printed(/[$#%]/);
  await run(`reins() { '${process.execPath}' '${program}' "$@"; }; cd '${storefront}'; PS1='$ '; clear`);
  await run("reins doctor");
  await printed("Intact.");
  await shoot("doctor");
  await desk.setViewportSize({ width: 1440, height: 520 });
  await run("clear; reins claude 'Add rate limiting to the public API'");
  await printed("IP address");
  await phone.goto(new URL("/", link).href);
  await phone.getByRole("heading", { name: "2 requests need you" }).waitFor();
  await shoot("terminal");
  await desk.setViewportSize(SIZES.desk.viewport);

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
  // The app takes a page that names none of its files for a new release.
  await onBoth((page) =>
    page.evaluate(() => {
      window.fetch = async () => new Response("");
      dispatchEvent(new Event("vite:preloadError"));
    }),
  );
  await shoot("update", "Reload");
  await onBoth((page) => page.evaluate(() => navigator.serviceWorker.ready.then(() => {})));
  demo.kill();
  await once(demo, "exit");
  await visit("/");
  await shoot("offline", "Try now");
  await visit(chat);
  await shoot("offline-chat", /^Try now/);
}
