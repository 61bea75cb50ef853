import { once } from "node:events";
import { connect, type Socket } from "node:net";

const HEADER_BYTES = 5;
const JSON_FRAME = 0;
const BYTES_FRAME = 1;
/** Node would deliver 2 MB from one socket before it looked at any other. */
const MAX_BYTES_PER_TICK = 32_000;

/** Carries messages and raw bytes over one socket, each in a frame that arrives whole or not at all. */
export class Link<Incoming, Outgoing> {
  readonly socket: Socket;
  readonly closed: Promise<void>;
  onMessage: (message: Incoming) => void = () => {};
  onBytes: (bytes: Buffer) => void = () => {};
  #header: Buffer | null = null;
  #bytesThisTick = 0;

  constructor(socket: Socket) {
    this.socket = socket;
    this.closed = new Promise((resolve) => socket.once("close", () => resolve()));
    socket.on("error", () => {}).on("readable", () => this.#receive());
  }

  send(message: Outgoing): void {
    this.#write(JSON_FRAME, Buffer.from(JSON.stringify(message)));
  }

  sendBytes(bytes: Buffer): void {
    if (bytes.length) this.#write(BYTES_FRAME, bytes);
  }

  /** Resolves with the next message, or with nothing if the link closes first. */
  next(): Promise<Incoming | undefined> {
    return new Promise((resolve) => {
      this.onMessage = resolve;
      void this.closed.then(() => resolve(undefined));
    });
  }

  #write(kind: number, body: Buffer): void {
    if (!this.socket.writable) return;
    const header = Buffer.alloc(HEADER_BYTES, kind);
    header.writeUInt32BE(body.length, 1);
    this.socket.cork();
    this.socket.write(header);
    this.socket.write(body);
    this.socket.uncork();
  }

  #receive(): void {
    while (this.#bytesThisTick < MAX_BYTES_PER_TICK) {
      this.#header ??= this.#read(HEADER_BYTES);
      const body = this.#header && this.#read(this.#header.readUInt32BE(1));
      if (!body) return;
      const kind = this.#header?.[0];
      this.#header = null;
      if (kind === BYTES_FRAME) this.#deliverBytes(body);
      else this.#deliver(body);
    }
  }

  #deliverBytes(bytes: Buffer): void {
    this.#bytesThisTick += bytes.length;
    this.onBytes(bytes);
    if (this.#bytesThisTick < MAX_BYTES_PER_TICK) return;
    setImmediate(() => {
      this.#bytesThisTick = 0;
      this.#receive();
    });
  }

  #deliver(json: Buffer): void {
    try {
      this.onMessage(JSON.parse(json.toString()));
    } catch {
      this.socket.destroy();
    }
  }

  /** A stream that has ended gives what is left, even if that is less than was asked for. */
  #read(length: number): Buffer | null {
    const bytes: Buffer | null = this.socket.read(length);
    return bytes?.length === length ? bytes : null;
  }
}

/** Tells whether anything listens at the socket. */
export async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
