import type { FromShell, ShellSize } from "../../protocol/shell.ts";
import type { ToRunner } from "./messages.ts";
import { Screen } from "./screen.ts";
import { Viewer } from "./viewer.ts";

/** This is the program's side of a pseudo-terminal. */
export type Program = {
  write(text: string): void;
  resize(size: ShellSize): void;
  pause(): void;
  resume(): void;
};

/** The program waits while this much of its output has yet to be parsed. */
const MAX_UNPARSED_CHARS = 32_000;
/** Pointing at a shell is not typing in it. */
const MOUSE_REPORTS = ["\x1b[<", "\x1b[M"];

/** Joins one program to any number of viewers. The one that typed last sets the size. */
export class SharedTerminal {
  readonly #program: Program;
  readonly #send: (viewer: string, message: FromShell) => void;
  readonly #screen: Screen;
  readonly #viewers = new Map<string, Viewer>();
  #typist: Viewer | undefined;
  #unparsed = 0;

  constructor(size: ShellSize, program: Program, send: (viewer: string, message: FromShell) => void) {
    this.#program = program;
    this.#send = send;
    this.#screen = new Screen(size, (text) => program.write(text));
  }

  output(output: string): void {
    this.#unparsed += output.length;
    this.#screen.write(output, (text) => {
      this.#unparsed -= output.length;
      if (text) for (const viewer of this.#viewers.values()) viewer.show(text);
      this.#pace();
    });
    this.#pace();
  }

  /** Resolves once the viewers have been sent the last output, and the exit. */
  async exit(exitCode: number): Promise<void> {
    await new Promise((resolve) => this.#screen.write("", resolve));
    for (const viewer of this.#viewers.values()) viewer.showExit(exitCode);
  }

  receive(message: ToRunner): void {
    if (message.type === "dropViewers") for (const id of this.#viewers.keys()) this.#leave(id);
    else if (message.type === "join") this.#join(message);
    else if (message.type === "leave") this.#leave(message.viewer);
    else this.#hear(message);
  }

  #hear(message: Extract<ToRunner, { type: "input" | "room" | "drawn" }>): void {
    const viewer = this.#viewers.get(message.viewer);
    if (!viewer) return;
    if (message.type === "drawn") viewer.confirm();
    if (message.type === "room") {
      viewer.room = { cols: message.cols, rows: message.rows };
      if (viewer === this.#typist || !this.#typist) this.#fit(viewer);
    }
    if (message.type === "input") {
      if (!MOUSE_REPORTS.some((start) => message.text.startsWith(start))) this.#fit(viewer);
      this.#screen.type(message.text);
    }
  }

  #join({ viewer: id, room, takesSize }: Extract<ToRunner, { type: "join" }>): void {
    const send = (message: FromShell) => this.#send(id, message);
    const viewer = new Viewer(room, this.#screen, send, () => this.#pace());
    if (takesSize || !this.#viewers.size) this.#fit(viewer);
    this.#viewers.set(id, viewer);
    viewer.showAll();
  }

  /** The size stays, so that a typist whose link drops for a moment changes nothing for the others. */
  #leave(id: string): void {
    const viewer = this.#viewers.get(id);
    viewer?.close();
    this.#viewers.delete(id);
    if (viewer === this.#typist) this.#typist = undefined;
    this.#pace();
  }

  #fit(typist: Viewer): void {
    this.#typist = typist;
    const { room } = typist;
    const { cols, rows } = this.#screen.size;
    if (room.cols === cols && room.rows === rows) return;
    this.#screen.resize(room);
    this.#program.resize(room);
    for (const viewer of this.#viewers.values()) viewer.showSize();
  }

  #pace(): void {
    const mustWait = this.#unparsed > MAX_UNPARSED_CHARS || [...this.#viewers.values()].some(({ isFull }) => isFull);
    if (mustWait) this.#program.pause();
    else this.#program.resume();
  }
}
