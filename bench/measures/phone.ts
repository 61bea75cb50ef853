// Opening a chat that waits for an answer, on a phone's processor and link, beside an earlier release.
import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { type Browser, chromium } from "playwright-core";
import { launchOptions } from "../../scripts/chromium.mjs";
import { card } from "../../tests/support/browser.ts";
import { REINS } from "../../tests/support/cli.ts";
import { reservePort } from "../../tests/support/ports.ts";
import { type Bench, openWorld } from "../support/bench.ts";
import { slowLink } from "../support/slow-link.ts";
import { inTurns, median } from "../support/timing.ts";

const ROUNDS = 5;
const SLOWDOWN = 4;
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, reducedMotion: "reduce" };
const STEP = "say I read **the file**, and `greet()` needs:\n\n- a test\n- a name ;; read hello-world.js";
const PROMPT = `${Array(10).fill(STEP).join(" ;; ")} ;; run touch allowed`;

export async function measure(bench: Bench) {
  const browser = await chromium.launch(launchOptions());
  bench.atEnd(() => browser.close());
  const host = await waitingHost(bench, REINS);
  const [tab, app] = [await pairedPhone(browser, host, "block"), await pairedPhone(browser, host, "allow")];
  const pressable = [];
  const contenders = {
    cold: async () => (await tab.open(host.path)).drawn,
    async notified() {
      const times = await app.open(`${host.path}?request=${host.request}`);
      pressable.push(times.pressable);
      return times.drawn;
    },
  };
  const checkout = process.env.REINS_BENCH_EARLIER;
  if (checkout) {
    const earlier = await waitingHost(bench, resolve(checkout, "dist/node/reins.js"));
    const earlierTab = await pairedPhone(browser, earlier, "block");
    contenders.earlier = async () => (await earlierTab.open(earlier.path)).drawn;
  }

  const ms = await inTurns(ROUNDS, contenders);
  const baseline = checkout ? { what: "the earlier release's cold open", value: ms.earlier } : undefined;
  const report = (what, value, share?) =>
    bench.report({ what, value, unit: "ms", baseline, atMostTimes: baseline && share });
  report("Cold open on a phone", ms.cold, 0.5);
  report("Installed, from a notification to the live card", ms.notified);
  report("The same, until its buttons take a press", median(pressable.slice(1)), 0.25);
}

/** Starts the release with that entry behind a slow link. Only its command line is used, as the wire may differ. */
async function waitingHost(bench: Bench, entry: string) {
  const world = await openWorld(bench, { host: false });
  const options = { env: world.env, cwd: await world.repository() };
  async function reins(...args: string[]) {
    const run = promisify(execFile)(process.execPath, [entry, ...args, "--json"], options);
    // `wait` exits with 3 at a request.
    return JSON.parse((await run.catch((error) => (error.code === 3 ? error : Promise.reject(error)))).stdout);
  }
  const port = await reservePort();
  world.host = await reins("start", "--port", String(port), "--detach", "--no-open");
  bench.atEnd(() => reins("stop"));
  const { id } = await reins("new", PROMPT, "--mode", "ask");
  await reins("wait", id);
  const [{ requests }] = await reins("list");
  const pairing = async () => new URL((await reins("pair")).link).hash;
  return { link: await slowLink(bench, port), path: `/chat/${id}`, request: requests[0].id, pairing };
}

async function pairedPhone(browser: Browser, { link, path, pairing }, serviceWorkers: "allow" | "block") {
  const context = await browser.newContext({ ...PHONE, serviceWorkers });
  const first = await context.newPage();
  await first.goto(link.url + path + (await pairing()));
  await card(first).waitFor();
  if (serviceWorkers === "allow") await first.waitForFunction(() => navigator.serviceWorker.controller);
  await first.goto("about:blank");

  return {
    /** Opens a new tab, with no connection open and nothing in the browser's own cache. */
    async open(address: string): Promise<{ drawn: number; pressable: number }> {
      const page = await context.newPage();
      const devtools = await context.newCDPSession(page);
      await devtools.send("Network.clearBrowserCache");
      await devtools.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
      await page.addInitScript(watchCard);
      link.drop();
      // The new tab's own start is no part of it.
      await delay(300);
      await page.goto(link.url + address, { waitUntil: "commit" });
      return page.evaluate(() => window.times).finally(() => page.close());
    },
  };
}

/** Runs in the page. Notes when a frame has shown the card with the timeline, and when its buttons take a press. */
function watchCard() {
  window.times = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The card did not come.")), 60_000);
    let drawn: number;
    const look = () => {
      const buttons = document.querySelector("[data-request] > fieldset");
      const row = [...document.querySelectorAll("[data-row]")].at(-1);
      if (buttons && row?.checkVisibility({ visibilityProperty: true })) drawn ??= performance.now();
      if (drawn && buttons.ariaDisabled === "false") resolve({ drawn, pressable: performance.now() });
      else afterFrame();
    };
    const afterFrame = () => requestAnimationFrame(() => scheduler.postTask(look, { priority: "user-blocking" }));
    afterFrame();
  });
}
