/** The browser's WebSocket and the one from `ws` both fit this interface. */
export interface WebSocketLike {
  binaryType: string;
  readonly bufferedAmount: number;
  readonly readyState?: number;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close", listener: (event: { code: number }) => void): void;
  addEventListener(type: "open" | "error", listener: () => void): void;
}

/** The size is well under Noise's 65,535, so that even a slow link shows progress every few seconds. */
export const FRAME_BYTES = 16_384;

const CLOSING = 2;

type FrameReader = { frame(frame: Uint8Array): void; closed(): void };

/** Reads a WebSocket's binary frames: one by one during the handshake, and then as a stream. */
export class Frames {
  readonly #socket: WebSocketLike;
  readonly #unread: Uint8Array[] = [];
  #reader: FrameReader | undefined;
  #closed = false;

  constructor(socket: WebSocketLike) {
    this.#socket = socket;
    // A browser gives blobs unless told otherwise. `ws` gives bytes, and would copy them to make an ArrayBuffer.
    if (socket.binaryType === "blob") socket.binaryType = "arraybuffer";
    socket.addEventListener("message", ({ data }) => {
      if (this.#closed) return;
      const frame = bytesOf(data);
      if (!frame || frame.length > FRAME_BYTES) this.close();
      else if (this.#reader) this.#reader.frame(frame);
      else this.#unread.push(frame);
    });
    socket.addEventListener("close", () => this.close());
    socket.addEventListener("error", () => this.close());
  }

  get backlog(): number {
    return this.#socket.bufferedAmount;
  }

  send(frame: Uint8Array): void {
    // A socket is closing some time before it says so, and a browser logs an error for what is sent meanwhile.
    const isClosing = (this.#socket.readyState ?? 0) >= CLOSING;
    if (!this.#closed && !isClosing) this.#socket.send(frame as Uint8Array<ArrayBuffer>);
  }

  async next(): Promise<Uint8Array> {
    const frame = this.#unread.shift() ?? (this.#closed ? undefined : await this.#arrival());
    if (!frame) throw new Error("The connection closed during the handshake.");
    return frame;
  }

  stream(reader: FrameReader): void {
    const closedEarly = this.#closed;
    this.#reader = reader;
    for (const frame of this.#unread.splice(0)) reader.frame(frame);
    if (closedEarly) reader.closed();
  }

  /** Tells the reader at once: on a dead link, the socket's own event can take minutes. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#socket.close();
    this.#reader?.closed();
  }

  #arrival(): Promise<Uint8Array | undefined> {
    return new Promise((resolve) => {
      const settle = (frame?: Uint8Array) => {
        this.#reader = undefined;
        resolve(frame);
      };
      this.#reader = { frame: settle, closed: settle };
    });
  }
}

function bytesOf(data: unknown): Uint8Array | undefined {
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  return data instanceof Uint8Array ? new Uint8Array(data.buffer, data.byteOffset, data.length) : undefined;
}
