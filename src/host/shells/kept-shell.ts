import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import type { KeptProcess } from "../../keeper/client.ts";
import { crashOf } from "../../keeper/process.ts";
import type { ToRunner } from "../../keeper/shell/messages.ts";
import type { FromShell, ShellSize } from "../../protocol/shell.ts";
import { TO_SHELL } from "../../protocol/shell-methods.ts";
import type { Stream } from "../../protocol/stream.ts";

/** The keeper may drop the output once this much of it has been read. No later host needs any of it. */
const ACKNOWLEDGE_BYTES = 64_000;

/** Passes messages between a shell's runner and its viewers. The runner sets the pace, so nothing piles up here. */
export class KeptShell {
  /** Resolves once none of the shell's processes is left. */
  readonly ended: Promise<void>;
  readonly #process: KeptProcess;
  readonly #viewers = new Map<string, Stream>();

  constructor(process: KeptProcess) {
    this.#process = process;
    this.#tell({ type: "dropViewers" });
    void process.resumed.then(({ offset }) => this.#read(offset));
    this.ended = process.exited.then(async (exit) => {
      // A shell that exited by itself has said so already, and its viewers read no further.
      const message: FromShell = { type: "exit", exitCode: null, problem: crashOf(exit) };
      for (const viewer of this.#viewers.keys()) this.#show(viewer, JSON.stringify(message));
      for (const stream of this.#viewers.values()) stream.end();
      await process.end();
    });
  }

  /** Resolves when the stream ends. A viewer that sends anything but a `ToShell` is dropped. */
  async serve(stream: Stream, room: ShellSize, takesSize?: boolean): Promise<void> {
    const viewer = randomUUID().slice(0, 8);
    this.#viewers.set(viewer, stream);
    this.#tell({ type: "join", viewer, room, takesSize });
    try {
      for await (const chunk of stream) {
        this.#tell({ ...TO_SHELL.parse(JSON.parse(Buffer.from(chunk).toString())), viewer });
      }
      stream.close();
    } catch {
      stream.close("That is not a message for a shell.");
    } finally {
      this.#viewers.delete(viewer);
      this.#tell({ type: "leave", viewer });
    }
  }

  async end(): Promise<void> {
    await this.#process.end();
    await this.ended;
  }

  #read(offset: number): void {
    const { stdout } = this.#process;
    let [received, acknowledged] = [offset, offset];
    stdout.on("data", (bytes: Buffer) => {
      received += bytes.length;
      if (received - acknowledged < ACKNOWLEDGE_BYTES) return;
      acknowledged = received;
      this.#process.acknowledge(received, "");
    });
    // What the last host left unread is for viewers that this one does not know, so it goes nowhere.
    createInterface({ input: stdout }).on("line", (line) => {
      const space = line.indexOf(" ");
      this.#show(line.slice(0, space), line.slice(space + 1));
    });
  }

  #show(viewer: string, json: string): void {
    void this.#viewers.get(viewer)?.write(Buffer.from(json));
  }

  #tell(message: ToRunner): void {
    this.#process.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
