import { Refusal } from "../protocol/refusal.ts";
import { type FromShell, SHELL_LIMITS, type ShellSize, type ToShell } from "../protocol/shell.ts";
import type { Stream } from "../protocol/stream.ts";
import { type Client, Disconnected } from "./client.ts";
import { createStore, type Store } from "./store.ts";

export type ShellExit = Omit<Extract<FromShell, { type: "exit" }>, "type">;

/** This is a terminal that shows a shell. */
export type ShellDisplay = {
  room(): ShellSize;
  show(message: Extract<FromShell, { type: "screen" | "output" | "size" }>): void;
  /** Resolves once all that it has been shown is drawn. */
  drawn(): Promise<unknown>;
};

const RETRY_MS = 200;
/** No piece ends inside a character. */
const INPUT_PIECE = new RegExp(`.{1,${SHELL_LIMITS.inputChars / 2}}`, "gsu");

/** Keeps a display joined to a shell, across lost connections and restarts of the host. */
export class ShellLink {
  readonly #isLive = createStore(false);
  readonly isLive: Store<boolean> = this.#isLive;
  /** This resolves with nothing if the link is closed first, and rejects if the host refuses the device. */
  readonly ended: Promise<ShellExit | undefined>;
  readonly #display: ShellDisplay;
  #stream: Stream | undefined;
  /** Keys wait only for the first connection. Later ones would land on a screen that the person has not seen. */
  #typedAhead: ToShell[] | undefined = [];
  #isClosed = false;

  constructor(client: Client, shell: string, display: ShellDisplay, { takesSize = false } = {}) {
    this.#display = display;
    this.ended = this.#stayJoined(client, shell, takesSize);
  }

  type(text: string): void {
    for (const piece of text.match(INPUT_PIECE) ?? []) this.#send({ type: "input", text: piece });
  }

  /** Gives the shell this display's size, as typing would. */
  takeSize(): void {
    this.#send({ type: "input", text: "" });
  }

  /** Call this when the display's room has changed. */
  resize(): void {
    this.#send({ type: "room", ...withinLimits(this.#display.room()) });
  }

  close(): void {
    this.#isClosed = true;
    this.#stream?.close();
  }

  async #stayJoined(client: Client, shell: string, takesSize: boolean): Promise<ShellExit | undefined> {
    while (!this.#isClosed) {
      await client.ready();
      try {
        const params = { shell, room: withinLimits(this.#display.room()), takesSize: takesSize && !!this.#typedAhead };
        const exit = await this.#follow((await client.open("shell/attach", params)).stream);
        if (exit) return exit;
      } catch (error) {
        if (error instanceof Refusal && error.reason === "not-found") return { exitCode: null };
        const isPassing = error instanceof Disconnected || (error instanceof Refusal && error.reason === "unavailable");
        if (!isPassing) throw error;
      }
      if (!this.#isClosed) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    return undefined;
  }

  async #follow(stream: Stream): Promise<ShellExit | undefined> {
    this.#stream = stream;
    for (const message of this.#typedAhead ?? []) this.#send(message);
    this.#typedAhead = undefined;
    const decoder = new TextDecoder();
    try {
      if (this.#isClosed) return undefined;
      for await (const chunk of stream) {
        const message: FromShell = JSON.parse(decoder.decode(chunk));
        if (message.type === "exit") return message;
        if (message.type !== "confirm") this.#display.show(message);
        else void this.#display.drawn().then(() => this.#stream === stream && this.#send({ type: "drawn" }));
        if (!this.#isLive.get()) this.#isLive.set(true);
      }
      return undefined;
    } finally {
      this.#stream = undefined;
      this.#isLive.set(false);
      stream.close();
    }
  }

  #send(message: ToShell): void {
    if (this.#stream) void this.#stream.write(new TextEncoder().encode(JSON.stringify(message)));
    else this.#typedAhead?.push(message);
  }
}

export function withinLimits({ cols, rows }: ShellSize): ShellSize {
  return { cols: Math.max(2, Math.min(cols, SHELL_LIMITS.cols)), rows: Math.max(1, Math.min(rows, SHELL_LIMITS.rows)) };
}
