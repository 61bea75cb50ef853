import { spawn } from "node:child_process";
import { once } from "node:events";
import { launch } from "puppeteer-core";
import { onTestFinished } from "vitest";
import { findProgram } from "../../scripts/programs.mjs";
import { reservePort } from "../support/ports.ts";
import { killTree } from "../support/processes.ts";
import { until } from "../support/until.ts";

/** The walk needs no more of a browser than this. Elements are named by XPath, which both drivers take. */
export type Tab = {
  open(url: string): Promise<unknown>;
  evaluate(script: (...args) => unknown, ...args): Promise<unknown>;
  click(xpath: string): Promise<unknown>;
  type(xpath: string, text: string): Promise<unknown>;
};

/** WebDriver names this key so, and both browsers speak it. */
export const ENTER = "\uE007";

const SIZE = { width: 1280, height: 900 };
const environment = (home: string) => ({ PATH: process.env.PATH, HOME: home, TMPDIR: home, LANG: "C.UTF-8" });

export async function firefox(home: string): Promise<Tab> {
  const browser = await launch({
    browser: "firefox",
    executablePath: findProgram("firefox-esr"),
    env: environment(home),
    defaultViewport: SIZE,
    timeout: 0,
    // A spinner would be redrawn in software. The other two grant lasting storage without a question.
    extraPrefsFirefox: {
      "ui.prefersReducedMotion": 1,
      "dom.storageManager.prompt.testing": true,
      "dom.storageManager.prompt.testing.allow": true,
    },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  return {
    open: (url) => page.goto(url),
    evaluate: (script, ...args) => page.evaluate(script, ...args),
    click: (xpath) => page.click(`xpath/${xpath}`),
    type: (xpath, text) => page.type(`xpath/${xpath}`, text),
  };
}

/** WebKitGTK has no headless mode, and its driver speaks plain WebDriver over HTTP. */
export async function webkit(home: string): Promise<Tab> {
  const port = await reservePort();
  const screen = `--server-args=-screen 0 ${SIZE.width}x${SIZE.height}x24`;
  const driver = spawn("xvfb-run", ["--auto-servernum", screen, "WebKitWebDriver", `--port=${port}`], {
    env: { ...environment(home), WEBKIT_DISABLE_COMPOSITING_MODE: "1", NO_AT_BRIDGE: "1" },
    stdio: "ignore",
  });
  await once(driver, "spawn");
  const exited = once(driver, "exit");
  onTestFinished(async () => {
    killTree(driver.pid, "SIGTERM");
    await exited;
  });

  const url = `http://127.0.0.1:${port}`;
  async function post(path: string, body = {}) {
    const response = await fetch(url + path, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await until(() => fetch(`${url}/status`).catch(() => false));
  const session = `/session/${(await post("/session", { capabilities: {} })).sessionId}`;
  async function element(xpath: string) {
    const found = await post(`${session}/element`, { using: "xpath", value: xpath });
    return `${session}/element/${Object.values(found)[0]}`;
  }
  return {
    open: (url) => post(`${session}/url`, { url }),
    evaluate: (script, ...args) =>
      post(`${session}/execute/sync`, { script: `return (${script})(...arguments)`, args }),
    click: async (xpath) => post(`${await element(xpath)}/click`),
    type: async (xpath, text) => post(`${await element(xpath)}/value`, { text }),
  };
}
