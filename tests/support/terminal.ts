import { type IPty, spawn } from "@lydell/node-pty";
import { Terminal as Screen } from "@xterm/headless";
import { onTestFinished } from "vitest";
import type { Environment } from "../../src/agents/agent.ts";
import { killTree } from "./processes.ts";
import { until } from "./until.ts";

const SIZE = { cols: 120, rows: 40 };

/** `onEnd` takes the clean-up of a program that several tests share. */
type Options = { env: Environment; cwd: string; onEnd?(end: () => void): void };

/** A program in a pseudo-terminal, seen as a person sees it. It ends with the test. */
export class Terminal {
  /** All that the program wrote, escape codes included. */
  output = "";
  title = "";
  running = true;
  readonly exited: Promise<number>;
  readonly #pty: IPty;
  readonly #screen = new Screen({ ...SIZE, allowProposedApi: true });

  constructor(program: string, args: string[], { env, cwd, onEnd = onTestFinished }: Options) {
    this.#pty = spawn(program, args, { ...SIZE, name: "xterm-256color", env, cwd });
    this.#pty.onData((data) => {
      this.output += data;
      this.#screen.write(data);
    });
    // The screen answers the program's queries, as a terminal does.
    this.#screen.onData((reply) => this.running && this.press(reply));
    this.#screen.onTitleChange((title) => {
      this.title = title;
    });
    this.exited = new Promise((resolve) =>
      this.#pty.onExit(({ exitCode }) => {
        this.running = false;
        resolve(exitCode);
      }),
    );
    onEnd(() => void (this.running && killTree(this.pid)));
  }

  get pid() {
    return this.#pty.pid;
  }

  /** The screen and what has scrolled off it. */
  text() {
    const { active } = this.#screen.buffer;
    const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row).translateToString(true));
    return lines.join("\n").trimEnd();
  }

  shows(wanted: string | RegExp) {
    const matches = (text) => (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text));
    return until(() => this.text(), matches);
  }

  /** Whether `line` shows with its first character in reverse video, as a program draws a cursor of its own. */
  hasCursorOn(line: string) {
    const rows = this.text().split("\n");
    const row = rows.findLastIndex((text) => text.includes(line));
    return Boolean(this.#screen.buffer.active.getLine(row)?.getCell(rows[row].indexOf(line))?.isInverse());
  }

  press(keys: string) {
    this.#pty.write(keys);
  }

  /** Enter waits for the echo, since a program takes the two together for a paste. */
  async submit(line: string) {
    const copies = () => this.text().split(line).length;
    const before = copies();
    this.press(line);
    await until(copies, (count) => count > before);
    this.press("\r");
  }
}
