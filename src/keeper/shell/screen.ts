import { SerializeAddon } from "@xterm/addon-serialize";
import { Terminal } from "@xterm/headless";
import { SHELL_LIMITS, type ShellSize } from "../../protocol/shell.ts";
import { OutputFilter } from "./output-filter.ts";

/** A snapshot leaves out the oldest lines to stay below this. */
const SNAPSHOT_CHARS = 200_000;

/** The serializer leaves this state out, and xterm has no public way to read it. */
type Internals = {
  buffer: { scrollTop: number; scrollBottom: number };
  coreService: { isCursorHidden: boolean };
  coreMouseService: { activeEncoding: string };
};

/** This is the one terminal that a shell's programs talk to. Viewers only show what it shows. */
export class Screen {
  readonly #terminal: Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #filter = new OutputFilter();

  /** `toProgram` gets what is typed, and the answers to queries. */
  constructor({ cols, rows }: ShellSize, toProgram: (text: string) => void) {
    const { scrollback } = SHELL_LIMITS;
    this.#terminal = new Terminal({ cols, rows, scrollback, allowProposedApi: true, logLevel: "off" });
    this.#terminal.loadAddon(this.#serializer);
    this.#terminal.onData(toProgram);
  }

  get size(): ShellSize {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows };
  }

  resize({ cols, rows }: ShellSize): void {
    this.#terminal.resize(cols, rows);
  }

  /** Going through xterm makes it parse the echo at once, and not on its next timer. */
  type(text: string): void {
    this.#terminal.input(text);
  }

  /** `shown` gets the viewers' part of the output, at the moment from which a snapshot includes it. */
  write(output: string, shown: (text: string) => void): void {
    this.#terminal.write(output, () => shown(this.#filter.pass(output)));
  }

  /** Returns what draws this screen, and up to that many earlier lines, on a terminal that has been reset. */
  snapshot(scrollback: number): string {
    const text = this.#serializer.serialize({ scrollback });
    if (text.length <= SNAPSHOT_CHARS || !scrollback) return new OutputFilter().pass(text + this.#otherState());
    return this.snapshot(Math.floor((scrollback * SNAPSHOT_CHARS * 0.9) / text.length));
  }

  #otherState(): string {
    const { buffer, coreService, coreMouseService }: Internals = Reflect.get(this.#terminal, "_core");
    const { cursorX, cursorY } = this.#terminal.buffer.active;
    const hasRegion = buffer.scrollTop > 0 || buffer.scrollBottom < this.#terminal.rows - 1;
    const row = cursorY - (this.#terminal.modes.originMode ? buffer.scrollTop : 0);
    return [
      // Setting a region moves the cursor.
      hasRegion ? `\x1b[${buffer.scrollTop + 1};${buffer.scrollBottom + 1}r\x1b[${row + 1};${cursorX + 1}H` : "",
      coreService.isCursorHidden ? "\x1b[?25l" : "",
      coreMouseService.activeEncoding === "SGR" ? "\x1b[?1006h" : "",
    ].join("");
  }
}
