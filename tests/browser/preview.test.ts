import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createServer as createVite } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { findChromium } from "../../scripts/chromium.mjs";
import { UNWATCHED_MS } from "../../src/host/preview/preview.ts";
import { isFrame, NOT_A_WEB_ADDRESS } from "../../src/protocol/preview.ts";
import { ownRelay, startWithRelay, tamperingProxy } from "../relay/rig.ts";
import { button, sharedBrowser, timeline } from "../support/browser.ts";
import { pairDevice } from "../support/devices.ts";
import { reservePort } from "../support/ports.ts";
import { controlledTime } from "../support/time-control.ts";
import { until } from "../support/until.ts";
import { ownWorld } from "../support/world.ts";

const browser = sharedBrowser();
const time = controlledTime();

const VITE_APP = {
  "index.html": `<!doctype html><meta name="viewport" content="width=device-width">
<button id="buy" data-note="@hello-world.js \`\`\`"><b>Buy quinces</b></button><input>
<script type="module" src="/main.js"></script>`,
  "main.js": `import "./style.css";
document.querySelector("input").onchange = ({ target }) => console.error("No such coupon:", target.value);`,
  "style.css": `body { margin: 0; height: 3000px; background: red }
button, input { display: block; width: 200px; height: 100px; font-size: 20px }`,
};

test("through a relay, a phone sees the agent's change by hot reload, and its comment reaches the model with a picture", async () => {
  const world = await ownWorld({ host: false, env: { REINS_CHROME: findChromium() } });
  const relay = await tamperingProxy((await ownRelay({ webRoot: join(import.meta.dirname, "../../dist/web") })).url);
  onTestFinished(relay.close);
  await startWithRelay(world, relay.url);
  const root = await world.repository(VITE_APP);
  const port = await reservePort();
  const server = { host: "127.0.0.1", port, strictPort: true };
  const vite = await createVite({
    root,
    configFile: false,
    logLevel: "silent",
    cacheDir: join(world.root, "vite"),
    server,
  });
  onTestFinished(() => vite.close());
  await vite.listen();

  const chat = await world.newChat({
    cwd: root,
    mode: "edits",
    prompt: `say It runs at \`http://localhost:${port}/\`.`,
  });
  const page = await browser.paired(world, { phone: true, density: 2, chat });
  await timeline(page).getByRole("link", { name: "localhost" }).last().tap();
  const screen = page.getByRole("img", { name: "The running app" });
  const colourAt = (x, y) =>
    screen.evaluate(
      (canvas, at) => {
        const [left, top] = at.map((each) => (each * canvas.width) / canvas.clientWidth);
        const [red, green, blue] = canvas.getContext("2d").getImageData(left, top, 1, 1).data;
        return [red, green, blue].map((level) => +(level > 128)).join("");
      },
      [x, y],
    );
  const shows = (colour, x = 300, y = 300) =>
    until(
      () => colourAt(x, y),
      (seen) => seen === colour,
    );
  await shows("100");
  await until(() => screen.evaluate((canvas) => canvas.width === 2 * canvas.clientWidth));

  // What is typed now is still there after the change, so that came by hot reload.
  await screen.tap({ position: { x: 50, y: 150 } });
  await page.locator("textarea:focus").waitFor();
  await page.keyboard.type("pear");
  await page.keyboard.insertText("-梨");
  await chat.idle();
  await until(() => vite.ws.clients.size);
  await world.client.call("chat/send", { chat: chat.id, prompt: "read style.css ;; edit style.css red => blue" });
  await shows("001");
  await page.keyboard.press("Enter");
  await button(page, "Send 1 error").tap();
  await until(() => world.modelCalls("Console error: No such coupon: pear-梨").length);
  await button(page, "Send 1 error").waitFor({ state: "detached" });

  await button(page, "Point").tap();
  await screen.tap({ position: { x: 100, y: 50 } });
  await page.getByText("button “Buy quinces”").waitFor();
  await page.getByRole("textbox", { name: "Comment" }).fill("Make this rounder");
  await button(page, "Send comment").tap();
  const [call] = await until(
    () => world.modelCalls("Make this rounder"),
    (calls) => calls.length > 0,
  );
  const { content } = call.messages.findLast((message) => JSON.stringify(message).includes("Make this rounder"));
  const { text } = content.find((part) => part.text?.includes("Make this rounder"));
  expect(text).toContain(`\`\`\`\`text\nAddress: http://localhost:${port}/\nElement: html > body > button#buy\n`);
  expect(text).toContain('<button id="buy" data-note="\\@hello-world.js ```"><b>Buy quinces</b></button>\n````');
  const { source } = content.find(({ type }) => type === "image");
  const [onButton, beside] = await page.evaluate(async ({ media_type, data }) => {
    const picture = Object.assign(new Image(), { src: `data:${media_type};base64,${data}` });
    await picture.decode();
    const context = new OffscreenCanvas(390, 390).getContext("2d");
    context.drawImage(picture, 0, 0, 390, (390 * picture.height) / picture.width);
    return [20, 300].map((at) => [...context.getImageData(at, at, 1, 1).data]);
  }, source);
  expect(onButton[0] - onButton[1], "The button is highlighted").toBeGreaterThan(30);
  expect(beside[2] - beside[0], "The page is blue").toBeGreaterThan(200);

  // A swipe scrolls the button out of sight.
  const touch = await page.context().newCDPSession(page);
  for (const [type, y] of [
    ["touchStart", 600],
    ["touchMove", 500],
    ["touchMove", 300],
    ["touchEnd", 300],
  ]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: 300, y }] });
  }
  await shows("001", 20, 20);

  const recorded = Buffer.concat(relay.recording);
  expect(recorded.length).toBeGreaterThan(20_000);
  for (const plain of ["quinces", "rounder", "coupon", `localhost:${port}`, "preview/", "touchStart", "JFIF\0"]) {
    expect(recorded.includes(plain), plain).toBe(false);
  }
});

test("the host's browser stays on the web, never hangs, and ends when nobody watches, its device is revoked or the host is killed", async () => {
  const world = await ownWorld({ host: false, env: time.env });
  const runOutUnwatched = time.holdTimers(UNWATCHED_MS);
  const bin = join(world.root, "stand-ins");
  const script = (name, text) => writeFileSync(join(bin, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  mkdirSync(bin);
  for (const name of ["xdg-open", "xdg-email"]) script(name, `touch "${bin}/opened"`);
  await world.startHost({ PATH: bin + delimiter + world.env.PATH, REINS_CHROME: join(bin, "chrome") });
  const chat = (await world.newChat()).id;
  const view = { width: 400, height: 400, density: 1, shownWidth: 400, isPhone: false, hasTouch: false, isDark: false };
  await expect(world.client.open("preview/open", { chat, view })).rejects.toThrow("not a program on the host");
  script("chrome", `printf '%s\\n' "$@" > "${bin}/arguments"; exec "${findChromium()}" "$@"`);

  const file = pathToFileURL(join(bin, "chrome")).href;
  const heard = [];
  const site = createServer(({ url }, response) => {
    heard.push(url);
    const location = { "/to-file": file, "/to-mail": "mailto:nobody@example.invalid" }[url];
    if (location) return response.writeHead(302, { location }).end();
    if (url === "/download") return response.writeHead(200, { "content-disposition": "attachment" }).end("x");
    const actions = {
      "/mail": "location = 'mailto:nobody@example.invalid'",
      "/ask": "fetch('/said-' + prompt('Name?'))",
      "/loop": "navigator.sendBeacon('/looping'); for (;;);",
      "/pop-up": "window.open('/second')",
    };
    response.writeHead(url === "/missing" ? 404 : 200, { "content-type": "text/html" });
    response.end(
      `<body style="height: 100vh" onclick="${actions[url]}"><iframe src="data:text/html,<script>console.error('framed')</script>"></iframe>`,
    );
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => site.close().closeAllConnections());
  const origin = `http://127.0.0.1:${site.address().port}`;

  const { stream } = await world.client.open("preview/open", { chat, view });
  const input = (message) => stream.write(Buffer.from(JSON.stringify(message)));
  let state = {};
  let frames = 0;
  void (async () => {
    for await (const chunk of stream) {
      if (isFrame(chunk)) frames++;
      else state = JSON.parse(Buffer.from(chunk).toString());
    }
  })();
  const reaches = (expected) =>
    until(
      () => state,
      (now) => Object.entries(expected).every(([key, value]) => now[key] === value),
    );
  const go = (path) => input({ type: "go", url: origin + path });
  async function clickOn(path) {
    await go(path);
    await reaches({ url: origin + path, isLoading: false });
    for (const phase of ["mousePressed", "mouseReleased"]) {
      await input({ type: "mouse", phase, x: 350, y: 300, button: "left", clickCount: 1, modifiers: 0 });
    }
  }

  await input({ type: "go", url: file });
  await reaches({ url: "", notice: NOT_A_WEB_ADDRESS });
  await go("/missing");
  await reaches({ problems: 2 });
  expect((await world.client.call("preview/problems", { chat })).prompt).toMatch(/status of 404.*\n.*\/missing/);
  await clickOn("/mail");
  await reaches({ url: `${origin}/mail`, notice: NOT_A_WEB_ADDRESS });
  // The address of an error page is the one that was refused.
  await go("/to-mail");
  await reaches({ url: "mailto:nobody@example.invalid", isLoading: false });
  await go("/to-file");
  await reaches({ url: `${origin}/to-file`, isLoading: false });
  await go("/download");
  await reaches({ notice: "The preview does not download files." });

  await clickOn("/ask");
  await until(() => state.dialog?.message === "Name?");
  await input({ type: "answer", text: "quince" });
  await until(() => heard.includes("/said-quince"));
  await clickOn("/loop");
  await until(() => heard.includes("/looping"));
  await clickOn("/pop-up");
  await reaches({ url: `${origin}/second`, canGoBack: true });
  await input({ type: "back" });
  await reaches({ url: `${origin}/pop-up` });
  expect(existsSync(join(bin, "opened"))).toBe(false);
  // This client never said that it had shown its first frame.
  await until(() => frames);
  expect(frames).toBe(1);

  await input({ type: "go" });
  expect((await stream.closed).message).toContain("not input for a preview");
  const flags = () => readFileSync(join(bin, "arguments"), "utf8");
  expect(flags()).not.toContain("debugging-port");
  // The profile is removed once the browser has exited.
  function profile() {
    const folder = /--user-data-dir=(.*)/.exec(flags())[1];
    expect(existsSync(folder)).toBe(true);
    return folder;
  }
  const first = profile();
  await until(runOutUnwatched, () => !existsSync(first));
  const phone = await pairDevice(world);
  await phone.open("preview/open", { chat, view });
  const ofPhone = profile();
  await world.client.call("device/revoke", { device: phone.id });
  await until(() => !existsSync(ofPhone));
  await world.client.open("preview/open", { chat, view });
  const last = profile();
  process.kill(world.host.pid, "SIGKILL");
  await until(() => !existsSync(last));
});
