import { Terminal } from "@xterm/headless";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { textOf } from "../../../tests/support/shell-viewer.ts";
import type { FromShell } from "../../protocol/shell.ts";
import { OutputFilter } from "./output-filter.ts";
import { SharedTerminal } from "./shared-terminal.ts";

const ROOM = { cols: 40, rows: 10 };
const QUERIES = [
  ...["[c", "[>c", "[6n", "[?6n", "[18t", "[21t", "[?2026$p", "[>q", "[?u", "[?1004h", "[?2048h", "Z"],
  ...["]11;?\x07", "]52;c;aGk=\x07", "]52;c;?\x1b\\", "P$qm\x1b\\", "_Ga=q\x1b\\", "]1337;File=:aGk=\x07"],
].map((rest) => `\x1b${rest}`);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function shell() {
  const program = { typed: "", isPaused: false, sizes: [] };
  const sent: Record<string, FromShell[]> = {};
  const terminal = new SharedTerminal(
    ROOM,
    {
      write: (text) => (program.typed += text),
      resize: ({ cols }) => program.sizes.push(cols),
      pause: () => (program.isPaused = true),
      resume: () => (program.isPaused = false),
    },
    (viewer, message) => sent[viewer].push(message),
  );
  function join(viewer: string, room = ROOM) {
    sent[viewer] = [];
    terminal.receive({ type: "join", viewer, room });
    return sent[viewer];
  }
  function output(text: string) {
    terminal.output(text);
    vi.advanceTimersByTime(1);
  }
  return { terminal, program, join, output };
}

function draw(messages) {
  const terminal = new Terminal({ ...ROOM, allowProposedApi: true });
  for (const { type, text = "" } of messages) terminal.write(type === "screen" ? `\x1bc${text}` : text);
  vi.advanceTimersByTime(1);
  return terminal;
}

test("only what draws gets through, however the output is cut", () => {
  const drawing = ["é ", "\x1b[1;38:2::1:2:3m", "\x1b[?1049h", "\x1b(0", "\x1b]8;;https://example.com\x1b\\", "\r\n"];
  const parts = fc.array(fc.constantFrom(...drawing, ...QUERIES));
  fc.assert(
    fc.property(parts, fc.integer({ min: 1, max: 9 }), (all, size) => {
      const filter = new OutputFilter();
      const pieces = all.join("").match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
      expect(pieces.map((piece) => filter.pass(piece)).join("")).toBe(
        all.filter((each) => drawing.includes(each)).join(""),
      );
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 100) },
  );
  const filter = new OutputFilter();
  const pieces = ["a\x9b6n\x05", "\x1b\x1b[c[c", "\x1b[?1004;2004h", "\x1b]52;c;", "A".repeat(9_000), "AA\x1b", "\\b"];
  expect(pieces.map((piece) => filter.pass(piece)).join("")).toBe("a6n[c\x1b[?2004hb");
});

test("a query is answered once, whoever watches, and a late joiner gets the screen with its modes", () => {
  const { program, join, output } = shell();
  const early = join("early");
  output(`before\r\n\x1b[?1049h\x1b[?1h\x1b[?25l\x1b[?1002;1006h\x1b[2;4r\x1b[1;1Htop\x1b[4;1Hone\x1b[6n\x1b[3`);
  expect(program.typed).toBe("\x1b[4;4R");
  const late = join("late");
  output("1m\r\ntwo\r\nthree");
  expect(textOf(draw(late))).toBe("top\none\ntwo\nthree");
  expect(textOf(draw(early))).toBe(textOf(draw(late)));
  for (const mode of ["?1h", "?25l", "?1002h", "?1006h"]) expect(late[0].text).toContain(mode);
  output("\x1b[?1049l");
  expect(textOf(draw(late))).toBe("before");
});

test("the one that typed last sets the size", () => {
  const { terminal, program, join } = shell();
  join("desk", { cols: 120, rows: 40 });
  join("phone", { cols: 50, rows: 20 });
  terminal.receive({ type: "room", viewer: "phone", cols: 45, rows: 20 });
  terminal.receive({ type: "input", viewer: "phone", text: "\x1b[<35;1;1M" });
  expect(program.sizes).toEqual([120]);
  for (const text of "ls") terminal.receive({ type: "input", viewer: "phone", text });
  terminal.receive({ type: "room", viewer: "desk", cols: 110, rows: 40 });
  terminal.receive({ type: "leave", viewer: "phone" });
  expect(program.sizes).toEqual([120, 45]);
  terminal.receive({ type: "input", viewer: "desk", text: "x" });
  expect(program.sizes).toEqual([120, 45, 110]);
});

test("a viewer that lags holds the program only briefly, is sent little, and ends up with the true screen", () => {
  const { terminal, program, join, output } = shell();
  const [fast, slow] = [join("fast"), join("slow")];
  const confirmAll = (viewer) => {
    for (let count = 0; count < 9; count++) terminal.receive({ type: "drawn", viewer });
  };
  const chars = (messages) => messages.reduce((sum, { text = "" }) => sum + text.length, 0);
  const block = `${"y".repeat(38)}\r\n`.repeat(100);
  let waits = 0;
  for (let count = 0; count < 60; count++) {
    output(block);
    confirmAll("fast");
    if (!program.isPaused) continue;
    waits++;
    vi.advanceTimersByTime(300);
  }
  output("end");
  expect([waits, chars(fast)]).toEqual([1, 60 * block.length + 3]);
  expect(chars(slow)).toBeLessThan(40_000);

  // While the flood lasts it gets the screen alone, and the history only afterwards.
  confirmAll("slow");
  for (let count = 0; count < 3; count++) output(block);
  confirmAll("fast");
  vi.advanceTimersByTime(100);
  expect(slow.at(-2).text.length).toBeLessThan(1_000);
  confirmAll("slow");
  vi.advanceTimersByTime(100);
  output("live");
  expect(slow.at(-1)).toEqual({ type: "output", text: "live" });
  expect(textOf(draw(slow))).toBe(textOf(draw(fast)));
});
