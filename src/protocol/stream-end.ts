import { Refusal } from "./refusal.ts";
import { STREAM_LIMITS, type Stream } from "./stream.ts";

/** A packet is its kind, a stream's number in four bytes, and a body. */
export const PACKET = { last: 0, more: 1, end: 2, close: 3, credit: 4, receipt: 5 } as const;

export type Packet = { kind: number; body?: Uint8Array };

/** This is what an end needs of its multiplexer. */
export type StreamPort = {
  /** Sends at once, ahead of any data. */
  send(packet: Packet): void;
  /** Says that `nextPacket` may have something. */
  wake(): void;
  release(): void;
};

/** A chunk costs memory however small it is. */
const CHUNK_COST = 128;
/** Credit is granted in steps of this size. */
const CREDIT_STEP = STREAM_LIMITS.creditBytes / 4;
const REASON_CHARS = 1_000;
/** Even the slowest link carries the longest chunk in fewer packets than this. */
const MOST_PIECES = 4_096;

/** One end of a stream: its queues and its credit. The multiplexer decides when it may send. */
export class StreamEnd implements Stream {
  isComplete = false;
  readonly closed: Promise<Error | undefined>;
  readonly #port: StreamPort;
  #markClosed: (error?: Error) => void = () => {};
  #isClosed = false;

  readonly #unsent: { chunk: Uint8Array; sent: number; done(isSent: boolean): void }[] = [];
  #credit: number = STREAM_LIMITS.creditBytes;
  #writing: "open" | "ending" | "ended" = "open";

  readonly #unread: Uint8Array[] = [];
  #pieces: Uint8Array[] = [];
  #piecesBytes = 0;
  /** This is the other end's credit, as far as this end can tell. */
  #granted: number = STREAM_LIMITS.creditBytes;
  #consumed = 0;
  #wakeReader = () => {};

  constructor(port: StreamPort) {
    this.#port = port;
    this.closed = new Promise((resolve) => {
      this.#markClosed = resolve;
    });
  }

  write(chunk: Uint8Array): Promise<boolean> {
    if (chunk.length > STREAM_LIMITS.chunkBytes) this.close("A chunk is over the limit of 4 MB.");
    if (this.#isClosed || this.#writing !== "open") return Promise.resolve(false);
    return new Promise((done) => {
      this.#unsent.push({ chunk, sent: 0, done });
      this.#port.wake();
    });
  }

  end(): void {
    if (this.#isClosed || this.#writing !== "open") return;
    this.#writing = "ending";
    this.#port.wake();
  }

  close(reason = ""): void {
    this.#unread.length = 0;
    if (this.#isClosed) return;
    this.#port.send({ kind: PACKET.close, body: new TextEncoder().encode(reason.slice(0, REASON_CHARS)) });
    this.finish(errorFor(reason));
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    for (;;) {
      const chunk = this.#unread.shift();
      if (chunk) {
        try {
          yield chunk;
        } finally {
          this.#grant(chunk);
        }
      } else if (this.isComplete || this.#isClosed) return;
      else {
        await new Promise<void>((resolve) => {
          this.#wakeReader = resolve;
        });
      }
    }
  }

  /** Closes this end without a word to the other. What has arrived can still be read. */
  finish(error?: Error): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#pieces = [];
    for (const { done } of this.#unsent.splice(0)) done(false);
    this.#port.release();
    this.#wakeReader();
    this.#markClosed(error);
  }

  /** Takes the next packet to send, if there is one and credit allows it. */
  nextPacket(maxBytes: number): Packet | undefined {
    const [next] = this.#unsent;
    if (!next) return this.#endPacket();
    if (!next.sent) {
      if (this.#credit <= 0) return undefined;
      this.#credit -= next.chunk.length + CHUNK_COST;
    }
    const body = next.chunk.subarray(next.sent, next.sent + maxBytes);
    next.sent += body.length;
    if (next.sent < next.chunk.length) return { kind: PACKET.more, body };
    this.#unsent.shift();
    next.done(true);
    return { kind: PACKET.last, body };
  }

  receive(kind: number, body: Uint8Array): void {
    if (kind === PACKET.last || kind === PACKET.more) this.#receivePiece(body, kind === PACKET.last);
    else if (kind === PACKET.close) this.finish(errorFor(new TextDecoder().decode(body)));
    else if (kind === PACKET.credit) {
      this.#credit += CREDIT_STEP;
      this.#port.wake();
    } else if (kind === PACKET.end) {
      this.isComplete = true;
      this.#wakeReader();
      if (this.#writing === "ended") this.finish();
    }
  }

  #endPacket(): Packet | undefined {
    if (this.#writing !== "ending" || this.#isClosed) return undefined;
    this.#writing = "ended";
    if (this.isComplete) this.finish();
    return { kind: PACKET.end };
  }

  #receivePiece(piece: Uint8Array, isLast: boolean): void {
    this.#pieces.push(piece);
    this.#piecesBytes += piece.length;
    const isTooLong = this.#piecesBytes > STREAM_LIMITS.chunkBytes || this.#pieces.length > MOST_PIECES;
    if (this.isComplete || this.#granted <= 0 || isTooLong) this.close("More was sent than the stream allows.");
    else if (isLast) {
      this.#unread.push(this.#pieces.length === 1 ? piece : join(this.#pieces, this.#piecesBytes));
      this.#granted -= this.#piecesBytes + CHUNK_COST;
      this.#pieces = [];
      this.#piecesBytes = 0;
      this.#wakeReader();
    }
  }

  #grant(chunk: Uint8Array): void {
    this.#consumed += chunk.length + CHUNK_COST;
    for (; this.#consumed >= CREDIT_STEP && !this.#isClosed; this.#consumed -= CREDIT_STEP) {
      this.#granted += CREDIT_STEP;
      this.#port.send({ kind: PACKET.credit });
    }
  }
}

function errorFor(reason: string): Error | undefined {
  return reason ? new Refusal("unavailable", reason) : undefined;
}

function join(pieces: Uint8Array[], bytes: number): Uint8Array {
  const whole = new Uint8Array(bytes);
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}
