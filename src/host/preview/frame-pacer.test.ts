import { afterEach, expect, test, vi } from "vitest";
import { FramePacer, SHARPEST } from "./frame-pacer.ts";

afterEach(() => vi.useRealTimers());

/** Draws a frame every 50 ms for two seconds, over a link that takes `linkMs` for each. */
function animate(linkMs) {
  vi.useFakeTimers();
  const [lags, grades] = [[], []];
  let drawn = 0;
  const pacer = new FramePacer({
    capture: (grade) => grades.push(grade),
    send(frame) {
      lags.push(drawn - frame[0]);
      setTimeout(() => pacer.shown(), linkMs);
    },
  });
  while (drawn < 40) {
    pacer.offer(Buffer.from([++drawn]));
    vi.advanceTimersByTime(50);
  }
  return { pacer, lags, grades };
}

test("a slow link gets only the newest frame, coarse while the page moves and sharp once it rests", () => {
  const { pacer, lags, grades } = animate(480);
  expect(lags).toEqual([0, 0, 0, 0, 0]);
  expect(grades.map(({ scale }) => scale)).toEqual([0.66, 0.45, 0.3]);
  vi.runAllTimers();
  expect(grades.at(-1)).toBe(SHARPEST);
  expect(lags).toHaveLength(6);

  // The same picture again is neither sent nor a reason to ask once more.
  pacer.offer(Buffer.from([40]));
  expect([lags.length, vi.getTimerCount()]).toEqual([6, 0]);
});

test("a quick link gets every frame, sharp", () => {
  const { lags, grades } = animate(10);
  expect([lags.length, grades]).toEqual([40, []]);
});
