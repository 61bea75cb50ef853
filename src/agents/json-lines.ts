import type { Readable } from "node:stream";
import { type Fields, oneLine, parseFields } from "./fields.ts";

const MESSAGE_MB = 32;
/** Launchers print banners before the first message. After it, a garbled line may be a lost request. */
const BANNER_LINES = 20;
const NEWLINE = 10;

export type LineReader = {
  protocol: string;
  isMessage(fields: Fields): boolean;
  /** `end` counts the bytes up to the end of the message's line. */
  message(fields: Fields, end: number): void;
  /** Nothing more is read after this. */
  broke(how: string): void;
};

/** Reads one JSON message a line. Returns a function that stops the reading. */
export function readJsonLines(output: Readable, reader: LineReader): () => void {
  let pieces: Buffer[] = [];
  let size = 0;
  let offset = 0;
  let bannerLines = BANNER_LINES;
  const stop = () => void output.off("data", read).resume();
  const fail = (how: string) => {
    stop();
    reader.broke(how);
  };

  function read(bytes: Buffer): void {
    for (let start = 0; start < bytes.length; ) {
      const newline = bytes.indexOf(NEWLINE, start);
      const piece = bytes.subarray(start, newline < 0 ? undefined : newline);
      size += piece.length;
      if (size > MESSAGE_MB * 2 ** 20) return void fail(`sent a message over the limit of ${MESSAGE_MB} MB`);
      pieces.push(piece);
      if (newline < 0) return;
      const line = Buffer.concat(pieces).toString().trim();
      offset += size + 1;
      [pieces, size, start] = [[], 0, newline + 1];
      const fields = parseFields(line);
      if (reader.isMessage(fields)) {
        bannerLines = 0;
        reader.message(fields, offset);
      } else if (line && bannerLines-- <= 0) {
        return void fail(`printed something that is not ${reader.protocol} (${oneLine(line)})`);
      }
    }
  }

  output.on("data", read);
  return stop;
}
