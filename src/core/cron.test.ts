import { expect, test } from "vitest";
import { firstTime, nextTimes } from "./cron.ts";

const times = (cron: string, after: string, count = 3) =>
  nextTimes(cron, Date.parse(after), count, "Europe/Berlin").map((at) => new Date(at).toISOString().slice(5, 16));

test("a daily time stays local when the clocks change", () => {
  expect(times("0 9 * * *", "2027-03-27T00:00Z")).toEqual(["03-27T08:00", "03-28T07:00", "03-29T07:00"]);
});

test("a time that is left out, or comes twice, is due once", () => {
  expect(times("30 2 * * *", "2027-03-27T00:00Z")).toEqual(["03-27T01:30", "03-28T01:00", "03-29T00:30"]);
  expect(times("30 2 * * *", "2027-10-30T00:00Z")).toEqual(["10-30T00:30", "10-31T00:30", "11-01T01:30"]);
  for (const after of ["00:30:01", "00:59", "01:00", "01:15", "01:30"]) {
    expect(times("30 2 * * *", `2027-10-31T${after}Z`, 1)).toEqual(["11-01T01:30"]);
  }
});

test.each(["2027-03-28", "2027-10-31"])("the next time is never in the past, on %s", (day) => {
  for (let at = Date.parse(day); at < Date.parse(`${day}T03:00Z`); at += 7 * 60_000) {
    expect(firstTime("*/15 * * * *", at, "Europe/Berlin")).toBeGreaterThan(at);
  }
});

test.each([
  ["daily", /five fields/],
  ["* * * * * *", /five fields/],
  ["2030-01-01T10:00", /five fields/],
  ["61 * * * *", /61/],
  ["0 0 30 2 *", /never comes/],
])("%s is refused", (cron, message) => {
  expect(() => firstTime(cron, 0)).toThrow(message);
});
