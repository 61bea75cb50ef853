import { FitAddon } from "@xterm/addon-fit";
import { type ITheme, Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { type ShellDisplay, withinLimits } from "../../client/shell-link.ts";
import { SHELL_LIMITS, type ShellSize } from "../../protocol/shell.ts";
import { theme } from "../settings/theme.ts";
import { MOD } from "../shell/commands.ts";

const RESET = "\x1bc";

/** xterm darkens or lightens these until they can be read on either background. */
const COLOURS: ITheme = {
  red: "#e5534b",
  green: "#3fae6a",
  yellow: "#d9a343",
  blue: "#5b7cfa",
  magenta: "#b57edc",
  cyan: "#39a9b5",
  brightRed: "#ff8a85",
  brightGreen: "#62c98b",
  brightYellow: "#e9b45c",
  brightBlue: "#8fa4ff",
  brightMagenta: "#d2a8ff",
  brightCyan: "#5fd0db",
  selectionBackground: "#5b7cfa55",
};

/** Shows a shell in an element. It is always as large as the shell, which may be another device's size. */
export class TerminalDisplay implements ShellDisplay {
  readonly terminal: Terminal;
  readonly #element: HTMLElement;
  readonly #fit = new FitAddon();
  readonly #disposed = new AbortController();

  constructor(element: HTMLElement) {
    this.#element = element;
    const { fontFamily, fontSize } = getComputedStyle(element);
    this.terminal = new Terminal({
      fontFamily,
      fontSize: Number.parseFloat(fontSize),
      lineHeight: 1.15,
      scrollback: SHELL_LIMITS.scrollback,
      minimumContrastRatio: 4.5,
      macOptionClickForcesSelection: true,
      logLevel: "off",
    });
    this.terminal.loadAddon(this.#fit);
    this.#paint();
    this.terminal.open(element);
    this.terminal.attachCustomKeyEventHandler((event) => this.#isForShell(event));

    this.terminal.onRender(() => this.#revealCursor());

    const { signal } = this.#disposed;
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#paint(), { signal });
    signal.addEventListener(
      "abort",
      theme.subscribe(() => this.#paint()),
    );
    this.#scrollByTouch(signal);
  }

  room(): ShellSize {
    const { cols, rows } = this.#fit.proposeDimensions() ?? this.terminal;
    return { cols, rows };
  }

  fitsRoom(): boolean {
    const { cols, rows } = withinLimits(this.room());
    return cols === this.terminal.cols && rows === this.terminal.rows;
  }

  show(message: Parameters<ShellDisplay["show"]>[0]): void {
    // xterm parses later, so a new size has to wait its turn.
    if (message.type !== "output") this.terminal.write("", () => this.#resize(message));
    if (message.type !== "size") this.terminal.write(message.type === "screen" ? RESET + message.text : message.text);
  }

  drawn(): Promise<void> {
    return new Promise((resolve) => this.terminal.write("", resolve));
  }

  /** Returns the screen and its history, with wrapped lines joined. */
  text(): string {
    const { active } = this.terminal.buffer;
    const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row));
    const texts = lines.map((line, row) => line?.translateToString(true) + (lines[row + 1]?.isWrapped ? "" : "\n"));
    return texts.join("").trimEnd();
  }

  arrow(letter: string): string {
    return `\x1b${this.terminal.modes.applicationCursorKeysMode ? "O" : "["}${letter}`;
  }

  dispose(): void {
    this.#disposed.abort();
    this.terminal.dispose();
  }

  #resize({ cols, rows }: ShellSize): void {
    if (!this.#disposed.signal.aborted) this.terminal.resize(cols, rows);
  }

  /** Another device's size can be taller than the room here. */
  #revealCursor(): void {
    const { scrollHeight, clientHeight } = this.#element;
    const bottom = ((this.terminal.buffer.active.cursorY + 1) * scrollHeight) / this.terminal.rows;
    this.#element.scrollTop = bottom - clientHeight;
  }

  #paint(): void {
    const { color, backgroundColor: background } = getComputedStyle(this.#element);
    this.terminal.options.theme = {
      ...COLOURS,
      foreground: color,
      background,
      cursor: color,
      cursorAccent: background,
    };
  }

  #isForShell(event: KeyboardEvent): boolean {
    if (!event.ctrlKey || event.altKey) return true;
    // The shell takes Tab, so the keyboard needs another way out.
    if (event.key === "]") this.#element.closest<HTMLElement>("aside, dialog")?.focus();
    const isCopy = MOD !== "⌘" && event.key === "c" && this.terminal.hasSelection();
    // The next Ctrl+C interrupts.
    if (isCopy) setTimeout(() => this.terminal.clearSelection());
    return event.key !== "]" && !isCopy;
  }

  /** xterm knows only a wheel. A full-screen program has no history, and gets arrow keys instead. */
  #scrollByTouch(signal: AbortSignal): void {
    const { terminal } = this;
    let from = 0;
    const start = ({ touches }: TouchEvent) => {
      from = touches[0]?.clientY ?? 0;
    };
    const move = ({ touches }: TouchEvent) => {
      const lineHeight = (terminal.element?.clientHeight ?? 0) / terminal.rows;
      const lines = Math.trunc((from - (touches[0]?.clientY ?? from)) / lineHeight);
      if (!lines) return;
      from -= lines * lineHeight;
      if (terminal.buffer.active.type === "normal") terminal.scrollLines(lines);
      else terminal.input(this.arrow(lines < 0 ? "A" : "B").repeat(Math.abs(lines)));
    };
    this.#element.addEventListener("touchstart", start, { signal, passive: true });
    this.#element.addEventListener("touchmove", move, { signal, passive: true });
  }
}
