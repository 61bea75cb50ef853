import { expect, test } from "vitest";
import { parseMoment } from "./moment.ts";

const local = (day: number, hour: number, minute = 0) => new Date(2030, 0, day, hour, minute).getTime();

test.each([
  ["18:30", local(10, 18, 30)],
  ["7am", local(11, 7)],
  ["12:15 AM", local(11, 0, 15)],
  ["2030-01-31 09:00", local(31, 9)],
  ["2030-01-31T09:00:00.000Z", Date.UTC(2030, 0, 31, 9)],
  ...["7", "24:00", "13pm", "9:60", "2030-02-30 09:00", "2030-01-31", "soon"].map((text) => [text, undefined]),
])("%s", (text, at) => expect(parseMoment(text, local(10, 12))).toBe(at));
