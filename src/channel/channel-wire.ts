import { Inbox } from "../protocol/inbox.ts";
import type { Wire } from "../protocol/wire.ts";
import { FRAME_BYTES, type Frames } from "./frames.ts";
import type { Transport } from "./noise.ts";

/**
 * A frame's first byte is its kind. A receipt answers each piece that has more to come, so a long upload is not
 * mistaken for silence.
 */
const KIND = { last: 0, more: 1, receipt: 2, packet: 3 };

/** A piece fills a frame, less its kind and its authentication tag. */
const PIECE_BYTES = FRAME_BYTES - 1 - 16;
/** A piece ends between two characters, so a full one may leave up to three bytes unused. */
const FULL_BYTES = PIECE_BYTES - 3;

const encoder = new TextEncoder();
/** All wires share this buffer for the frame that is about to be encrypted. */
const outgoingFrame = new Uint8Array(1 + PIECE_BYTES);
const outgoingPiece = outgoingFrame.subarray(1);

/**
 * Carries messages and packets over encrypted frames. An altered, repeated, missing or reordered frame closes the wire.
 * Until it is `admitted`, it only sends, as the handshake has one more frame to read.
 */
export function channelWire(
  frames: Frames,
  transport: Transport,
  maxMessageBytes = Number.POSITIVE_INFINITY,
  admitted?: Promise<void>,
): Wire {
  const inbox = new Inbox();
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;

  function sendFrame(kind: number, pieceBytes = 0): void {
    outgoingFrame[0] = kind;
    frames.send(transport.outgoing.encrypt(outgoingFrame.subarray(0, 1 + pieceBytes)));
  }

  function decrypt(frame: Uint8Array): Uint8Array {
    try {
      return transport.incoming.decrypt(frame);
    } catch {
      return new Uint8Array();
    }
  }

  function receive(frame: Uint8Array): void {
    if (inbox.ended) return;
    const plaintext = decrypt(frame);
    const kind = plaintext[0];
    const piece = plaintext.subarray(1);
    if (kind === KIND.packet) {
      inbox.packet(piece);
      return;
    }
    size += piece.length;
    if (size > maxMessageBytes) {
      close();
    } else if (kind === KIND.last) {
      const message = text + decoder.decode(piece);
      text = "";
      size = 0;
      inbox.message(message);
    } else if (kind === KIND.more && piece.length >= FULL_BYTES) {
      text += decoder.decode(piece, { stream: true });
      sendFrame(KIND.receipt);
      inbox.progress();
    } else if (kind === KIND.receipt) {
      inbox.progress();
    } else {
      close();
    }
  }

  function close(): void {
    frames.close();
    inbox.end();
  }

  const read = () => frames.stream({ frame: receive, closed: () => inbox.end() });
  if (admitted) admitted.then(read, close);
  else read();

  return {
    admitted,
    send(message) {
      if (inbox.ended) return;
      let rest = message;
      do {
        const { read, written } = encoder.encodeInto(rest, outgoingPiece);
        rest = rest.slice(read);
        sendFrame(rest ? KIND.more : KIND.last, written);
      } while (rest);
    },
    sendPacket(head, body) {
      if (inbox.ended) return;
      outgoingPiece.set(head);
      outgoingPiece.set(body, head.length);
      sendFrame(KIND.packet, head.length + body.length);
    },
    packetBytes: PIECE_BYTES,
    backlog: () => frames.backlog,
    close,
    listen: (listener) => inbox.listen(listener),
  };
}
