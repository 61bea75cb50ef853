import { EventEmitter } from "node:events";
import { expect, test } from "vitest";
import { SHARPEST } from "./frame-pacer.ts";
import { Page } from "./page.ts";

test.each([
  ["Page.frameNavigated", { frame: { url: "http://localhost/" } }],
  ["Page.frameStoppedLoading", { frameId: "main" }],
])("a capture that Chrome refused during a navigation starts at %s, unless it was stopped", (event, params) => {
  const events = new EventEmitter();
  let [isNavigating, isCapturing] = [true, false];
  async function call(method) {
    if (method === "Page.stopScreencast") isCapturing = false;
    if (method === "Page.startScreencast") {
      if (isNavigating) throw new Error("Not attached to an active page");
      isCapturing = true;
    }
    return { entries: [] };
  }
  const page = new Page("main", { call, on: events.on.bind(events) }, { onChange() {} });

  page.capture({ shownWidth: 400 }, SHARPEST);
  isNavigating = false;
  events.emit(event, params);
  expect(isCapturing).toBe(true);

  page.stopCapture();
  events.emit(event, params);
  expect(isCapturing).toBe(false);
});
