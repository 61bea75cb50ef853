import { type FromShell, SHELL_LIMITS, type ShellSize } from "../../protocol/shell.ts";
import type { Screen } from "./screen.ts";

/** A viewer is asked to confirm each time that it has been sent this much. */
const CONFIRM_CHARS = 8_000;
const MAX_UNCONFIRMED = 4;
/** The program waits this long for a viewer to catch up. */
const PATIENCE_MS = 300;
/** A viewer that lags gets a screen at most this often. */
const FRAME_MS = 100;

/**
 * Sends a shell's output to one viewer, with little on its way at any time. A viewer that keeps up gets all of it. One
 * that lags gets only the latest screen until the flood is over, so it slows nobody, and sees a Ctrl+C work at once.
 */
export class Viewer {
  room: ShellSize;
  readonly #screen: Screen;
  readonly #send: (message: FromShell) => void;
  readonly #onPaceChange: () => void;
  #state: "live" | "full" | "lagging" = "live";
  #unconfirmed = 0;
  /** This counts the output since the last `confirm`, whether or not it was sent. */
  #chars = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(room: ShellSize, screen: Screen, send: (message: FromShell) => void, onPaceChange: () => void) {
    this.room = room;
    this.#screen = screen;
    this.#send = send;
    this.#onPaceChange = onPaceChange;
  }

  /** The program should wait while this is true. */
  get isFull(): boolean {
    return this.#state === "full";
  }

  showAll(): void {
    this.#state = "live";
    this.#showScreen(SHELL_LIMITS.scrollback);
  }

  show(text: string): void {
    this.#chars += text.length;
    if (this.#state === "lagging") return;
    this.#send({ type: "output", text });
    if (this.#chars >= CONFIRM_CHARS) this.#askToConfirm();
    if (this.#state === "full" || this.#unconfirmed < MAX_UNCONFIRMED) return;
    this.#become("full");
    this.#timer = setTimeout(() => this.#become("lagging"), PATIENCE_MS);
  }

  showSize(): void {
    if (this.#state !== "lagging") this.#send({ type: "size", ...this.#screen.size });
  }

  showExit(exitCode: number): void {
    if (this.#state === "lagging") this.showAll();
    this.#send({ type: "exit", exitCode });
  }

  confirm(): void {
    if (!this.#unconfirmed) return;
    this.#unconfirmed--;
    if (this.#state === "full" && this.#unconfirmed <= 1) this.#become("live");
    if (this.#state !== "lagging" || this.#unconfirmed) return;
    this.#chars = 0;
    this.#timer = setTimeout(() => (this.#chars < CONFIRM_CHARS ? this.showAll() : this.#showScreen(0)), FRAME_MS);
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #become(state: "live" | "full" | "lagging"): void {
    clearTimeout(this.#timer);
    this.#state = state;
    this.#onPaceChange();
  }

  #showScreen(scrollback: number): void {
    this.#send({ type: "screen", ...this.#screen.size, text: this.#screen.snapshot(scrollback) });
    this.#askToConfirm();
  }

  #askToConfirm(): void {
    this.#chars = 0;
    this.#unconfirmed++;
    this.#send({ type: "confirm" });
  }
}
