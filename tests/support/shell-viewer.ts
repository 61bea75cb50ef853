import { Terminal } from "@xterm/headless";
import { onTestFinished } from "vitest";
import type { Client } from "../../src/client/client.ts";
import { ShellLink } from "../../src/client/shell-link.ts";
import { until } from "./until.ts";

/** A device's view of a shell. Like any terminal, it would answer a query that reached it. */
export class ShellViewer {
  readonly terminal = new Terminal({ allowProposedApi: true });
  readonly link: ShellLink;
  /** The type of each message that it has been shown. */
  readonly shown: string[] = [];
  /** What its terminal has typed by itself. */
  replies = "";

  constructor(client: Client, shell: string, room = { cols: 100, rows: 30 }) {
    const { terminal } = this;
    this.link = new ShellLink(client, shell, {
      room: () => room,
      drawn: () => new Promise((resolve) => terminal.write("", resolve)),
      show: (message) => {
        this.shown.push(message.type);
        if (message.type !== "output") terminal.write("", () => terminal.resize(message.cols, message.rows));
        if (message.type !== "size") terminal.write((message.type === "screen" ? "\x1bc" : "") + message.text);
      },
    });
    this.link.ended.catch(() => {});
    terminal.onData((reply) => {
      this.replies += reply;
      this.link.type(reply);
    });
    onTestFinished(() => this.link.close());
  }

  text() {
    return textOf(this.terminal);
  }

  shows(wanted: string | RegExp) {
    const matches = (text) => (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text));
    return until(() => this.text(), matches);
  }

  /** Runs a command, and returns the first group of the pattern that its output matches. */
  async run(command: string, output: RegExp) {
    this.link.type(`${command}\r`);
    return output.exec(await this.shows(output))[1];
  }
}

/** The screen and what has scrolled off it. */
export function textOf({ buffer: { active } }: Terminal) {
  const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row).translateToString(true));
  return lines
    .map((line) => line.trimEnd())
    .join("\n")
    .trimEnd();
}
