import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchOptions } from "../../scripts/chromium.mjs";
import type { TestChat } from "./chat.ts";
import type { World } from "./world.ts";

const DESK = { viewport: { width: 1440, height: 900 } };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
/** What Chromium logs of a host that is gone, or that goes in the middle of a request. */
const HOST_GONE = /net::ERR_(CONNECTION_|EMPTY_RESPONSE|SOCKET_NOT_CONNECTED)|closed before receiving a handshake/;

/** One Chromium for a file. A test fails if a page logs an error, throws, or asks another origin for anything. */
export function sharedBrowser() {
  let browser: Browser;
  let faults: string[] = [];
  beforeAll(async () => {
    browser = await chromium.launch(launchOptions());
  });
  afterEach(async () => {
    for (const context of browser.contexts()) {
      // Chromium refuses, with an error in the log, a picture that begins to load as its page closes.
      for (const page of context.pages()) page.removeAllListeners("console");
      await context.close();
    }
    const seen = faults;
    faults = [];
    expect(seen).toEqual([]);
  });
  afterAll(() => browser.close());

  /**
   * A browser profile of its own, so a device of its own. Only an `installed` one gets the service worker, and may
   * find the host gone, which Chromium logs.
   */
  async function blank({ phone = false, installed = false, density = 1 } = {}) {
    const context = await browser.newContext({
      ...(phone ? PHONE : DESK),
      deviceScaleFactor: density,
      // A spinner is redrawn in software sixty times a second.
      reducedMotion: "reduce",
      serviceWorkers: installed ? "allow" : "block",
    });
    const page = await context.newPage();
    page.setDefaultTimeout(30_000);
    page.on("console", (message) => {
      const expected = installed && HOST_GONE.test(message.text());
      // The socket that Playwright injects for `faultyNetwork` forwards frames to a host that has just hung up.
      const isInjected = message.text().includes("already in CLOSING") && !message.location().url.startsWith("http");
      if (message.type() === "error" && !expected && !isInjected) faults.push(message.text());
    });
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("request", (request) => {
      const foreign = !request.isNavigationRequest() && new URL(request.url()).origin !== new URL(page.url()).origin;
      if (foreign) faults.push(`Requested ${request.url()}`);
    });
    return page;
  }

  /** A newly paired device, showing `chat` if there is one. `prepare` runs before the app loads. */
  async function paired(
    world: World,
    { phone = false, installed = false, density = 1, chat = undefined, prepare = async (_page: Page) => {} } = {},
  ) {
    const page = await blank({ phone, installed, density });
    await prepare(page);
    const link = new URL((await world.client.call("host/pair", {})).link);
    link.pathname = chat ? `/chat/${chat.id}` : "/new";
    await page.goto(link.href);
    await composer(page).waitFor();
    return page;
  }

  return { blank, paired };
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const composer = (page: Page) => page.getByRole("textbox", { name: "Message", exact: true });
export const card = (page: Page) => page.getByRole("region", { name: /^Request: / });
export const timeline = (page: Page) => page.getByRole("region", { name: "Timeline" });

export const boxesOf = (locator) =>
  locator.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
export const overlap = (a, b) =>
  a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

export async function send(page: Page, prompt: string) {
  await composer(page).fill(prompt);
  await button(page, "Send").click();
}

/**
 * A click returns before the host has heard of it, so `chat.idle()` and `chat.request()` would fail on the status from
 * before. After something done in a page, wait with this.
 */
export const becomes = (chat: TestChat, status: "idle" | "waiting") => chat.until((state) => state.status === status);

/** Opens the picker with that label and chooses the option whose name starts with `option`. */
export async function pick(page: Page, label: string, option: string) {
  await page.getByRole("button", { name: new RegExp(`^${label}: `) }).click();
  await page.getByRole("menuitemradio", { name: new RegExp(`^${option}`) }).click();
  await page.getByRole("button", { name: `${label}: ${option}` }).waitFor();
}

/** Stands between a page and its host. While a direction is `false`, what travels that way is silently lost. */
export function faultyNetwork() {
  const sockets = [];
  const network = {
    toHost: true,
    toPage: true,
    async prepare(page: Page) {
      await page.routeWebSocket("**/channel", (socket) => {
        // The page has to give up on this attempt and make another.
        if (!network.toHost || !network.toPage) return socket.close();
        const host = socket.connectToServer();
        sockets.push(socket);
        socket.onMessage((message) => network.toHost && host.send(message));
        host.onMessage((message) => network.toPage && socket.send(message));
      });
    },
    cut: () => Promise.all(sockets.splice(0).map((socket) => socket.close())),
    mend() {
      network.toHost = true;
      network.toPage = true;
    },
  };
  return network;
}

export async function chooseInMenu(page: Page, name: string) {
  await button(page, "Chat menu").click();
  await page.getByRole("menuitem", { name, exact: true }).click();
}
