import { existsSync, mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/until.ts";
import { ownWorld } from "../support/world.ts";
import { ENTER, firefox, webkit } from "./drivers.ts";

const FOLDER = '//input[@aria-label="Folder"]';
const COMPOSER = '//textarea[@aria-label="Message"]';
const CARD = '//*[starts-with(@aria-label, "Request: ")]';
const button = (name) =>
  `//button[not(@disabled or ancestor::*[@aria-disabled="true"])][@aria-label="${name}" or .//text()[normalize-space()="${name}"]]`;
const reply = (text) => `//*[@data-kind="assistant"][contains(., "${text}")]`;

function heightInPage(xpath) {
  const found = document.evaluate(xpath, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue;
  return found?.getBoundingClientRect().height ?? 0;
}

test.each([
  ["Firefox", firefox],
  ["WebKit", webkit],
])(
  "in %s, a person pairs, starts a chat, writes a long message, allows a command and reads the reply",
  async (name, start) => {
    const world = await ownWorld();
    const [tab, cwd] = await Promise.all([start(mkdtempSync(join(world.root, "browser-"))), world.repository()]);
    const height = (xpath) => tab.evaluate(heightInPage, xpath);
    const shown = (xpath) => until(() => height(xpath));
    async function send() {
      await shown(button("Send"));
      await tab.type(COMPOSER, ENTER);
    }

    const link = new URL((await world.client.call("host/pair", {})).link);
    link.pathname = "/new";
    await tab.open(link.href);
    await shown(FOLDER);
    await tab.type(FOLDER, cwd);
    await tab.type(COMPOSER, "say Hello");
    await send();
    await shown(reply("Hello"));
    const chat = basename(await tab.evaluate(() => location.pathname));
    await expect.poll(() => world.client.call("chat/get", { chat })).toMatchObject({ cwd, status: "idle" });

    const oneLine = await shown(COMPOSER);
    await tab.type(COMPOSER, `run touch made.txt ;; say Made it. ${"WWWWWWWWW ".repeat(7)}`);
    await expect.poll(() => height(COMPOSER)).toBeGreaterThan(oneLine + 15);
    await send();
    await expect.poll(() => height(COMPOSER)).toBe(oneLine);

    await shown(`${CARD}[contains(., "touch made.txt")]`);
    await shown(CARD + button("Allow"));
    await tab.click(CARD + button("Allow"));
    await shown(reply("Made it."));
    expect(existsSync(join(cwd, "made.txt"))).toBe(true);

    // The pairing outlasts the page.
    await tab.open(`${link.origin}/settings`);
    await shown('//section[@aria-label="Hosts"]');
    expect((await height('//p[.="Keep this pairing"]')) > 0).toBe(name === "WebKit");
    if (name === "Firefox") expect(await tab.evaluate(() => navigator.storage.persisted())).toBe(true);
  },
);
