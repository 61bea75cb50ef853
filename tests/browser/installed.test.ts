import { once } from "node:events";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { staticApp } from "../../src/http/static-app.ts";
import { becomes, button, card, composer, faultyNetwork, send, sharedBrowser, timeline } from "../support/browser.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

const BUILT = join(import.meta.dirname, "../../dist/web");

const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

test("the installed app opens with the host stopped, and a message waits for its return", async () => {
  const chat = await world.newChat();
  await chat.turn("say hello");
  const page = await browser.paired(world, { installed: true, phone: true });
  await controlled(page);
  const devtools = await page.context().newCDPSession(page);
  expect((await devtools.send("Page.getAppManifest")).errors).toEqual([]);
  const kept = await page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]);
    return (await cache.keys()).map((request) => request.url).join();
  });
  expect(kept).toMatch(/icon-maskable/);
  expect(kept).not.toMatch(/python|highlight/);

  await world.reins("stop");
  await page.goto(world.host.url);
  await page.getByRole("alert").getByText("Offline").waitFor();
  await page.getByRole("link", { name: /^say hello/ }).tap();
  await page.getByText("The messages are on the host").waitFor();
  await send(page, "say written offline");
  await page.getByText("Not sent yet").waitFor();
  await world.reins("start", "--port", new URL(world.host.url).port, "--detach", "--no-open");
  world.client = await world.connect();
  await timeline(page).getByText("written offline", { exact: true }).waitFor();
});

test("a chat that was read can be read offline, with no card, until it is deleted", async () => {
  const chat = await world.newChat({ prompt: "say kept words ;; run touch x" });
  const { id } = await chat.request();
  const network = faultyNetwork();
  const page = await browser.paired(world, { chat, installed: true, phone: true, prepare: network.prepare });
  const saved = timeline(page).getByText("Saved on this device");
  await card(page).waitFor();
  await controlled(page);
  await page.waitForFunction(() => Object.keys(localStorage).some((slot) => slot.endsWith(".recentChats")));

  network.toHost = false;
  await page.goto(`${world.host.url}/chat/${chat.id}?request=${id}`);
  await saved.waitFor();
  await timeline(page).getByText("kept words", { exact: true }).waitFor();
  expect(await card(page).count()).toBe(0);
  network.mend();
  await button(page, "Allow").click();
  expect(await saved.count()).toBe(0);
  await becomes(chat, "idle");
  await world.client.call("chat/delete", { chat: chat.id });
  await page.waitForFunction(() => !JSON.stringify(localStorage).includes("kept words"));
});

test("a notification's card waits from the page's opening, and in full if the page was touched", async () => {
  const chat = await world.newChat({ prompt: "run touch x" });
  const { id } = await chat.request();
  const page = await browser.paired(world, { chat, phone: true });
  await page.addInitScript(() => {
    const { age, tap } = Object.fromEntries(new URLSearchParams(location.search));
    performance.now = () => Number(age);
    // This is after the page's own scripts, and before the app's.
    if (tap) document.onreadystatechange = () => dispatchEvent(new PointerEvent("pointerdown"));
    window.startsReady = new Promise((resolve) => {
      new MutationObserver(() => {
        const buttons = document.querySelector("[data-request] > fieldset");
        if (buttons) resolve(buttons.ariaDisabled === "false");
      }).observe(document, { subtree: true, childList: true });
    });
  });
  async function startsReady(query) {
    await page.goto(`${world.host.url}/chat/${chat.id}?${query}`);
    return page.evaluate(() => window.startsReady);
  }
  expect(await startsReady(`request=${id}&age=499`)).toBe(false);
  expect(await startsReady(`request=${id}&age=900&tap=1`)).toBe(false);
  expect(await startsReady("request=another&age=900")).toBe(false);
  expect(await startsReady(`request=${id}&age=900`)).toBe(true);
  await button(page, "Allow").tap();
  await becomes(chat, "idle");
});

test("a page that was kept while the server still sent an earlier release's policy opens", async () => {
  const body = readFileSync(join(BUILT, "index.html"));
  const headers = { "Content-Type": "text/html", "Content-Security-Policy": "default-src 'self'" };
  const app = staticApp(BUILT, (_, path) => (path === "/" ? { status: 200, body, headers } : undefined));
  const server = createServer(app).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");

  const page = await browser.blank({ installed: true });
  await page.goto(`http://127.0.0.1:${server.address().port}/new`);
  await controlled(page);
  const response = await page.goto(`${page.url()}?request=any`);
  expect(response.headers()["content-security-policy"]).toBe("frame-ancestors 'none'");
  await page.getByText("Only paired devices").waitFor();
});

test("a new release never reloads the page by itself, and the old page's lazy chunks still load", async () => {
  // Serves a copy of the app that the test can upgrade, and passes the channel on to the host.
  const root = join(world.root, "web");
  cpSync(BUILT, root, { recursive: true, filter: (file) => !/\.(br|gz)$/.test(file) });
  const server = createServer(staticApp(root)).listen(0, "127.0.0.1");
  const channels = [];
  const host = new URL(world.host.url);
  server.on("upgrade", (request, socket) => {
    const headers = Object.entries({ ...request.headers, host: host.host, origin: host.origin });
    const onward = connect(Number(host.port), "127.0.0.1");
    onward.write(`GET /channel HTTP/1.1\r\n${headers.map((header) => `${header.join(": ")}\r\n`).join("")}\r\n`);
    for (const end of [socket, onward]) channels.push(end.on("error", () => {}));
    socket.pipe(onward).pipe(socket);
  });
  onTestFinished(() => void server.close());
  await once(server, "listening");

  const page = await browser.blank({ installed: true });
  const { hash } = new URL((await world.client.call("host/pair", {})).link);
  await page.goto(`http://127.0.0.1:${server.address().port}/new${hash}`);
  await controlled(page);
  await composer(page).fill("half a thought");
  await page.evaluate(() => {
    window.oldPage = true;
    navigator.serviceWorker.oncontrollerchange = () => (window.newWorker = true);
  });

  const read = (name) => readFileSync(join(root, name), "utf8");
  const [palette] = /assets\/palette-[\w-]+\.js/.exec(read("service-worker.js"));
  const release = read("release.txt");
  rmSync(join(root, palette));
  for (const name of ["index.html", "service-worker.js", "release.txt"])
    writeFileSync(join(root, name), read(name).replace(release, "next").replace(`,"/${palette}"`, ""));
  for (const end of channels) end.destroy();

  await page.getByText("New version").waitFor();
  await page.waitForFunction(() => window.newWorker);
  await button(page, "Search").click();
  await page.getByRole("combobox").press("Escape");
  expect(await page.evaluate(() => window.oldPage)).toBe(true);

  await page.getByRole("link", { name: "Settings" }).click();
  await page.locator("html[data-release=next]").waitFor({ state: "attached" });
  await page.getByRole("link", { name: "New chat" }).first().click();
  expect(await composer(page).inputValue()).toBe("half a thought");
});
