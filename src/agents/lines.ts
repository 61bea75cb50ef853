import { createReadStream } from "node:fs";
import { TranscriptGone } from "./agent.ts";
import { type Fields, fieldsOf, parseFields } from "./fields.ts";

/** `start` is its offset in the file, in bytes. */
export type Line = { bytes: Buffer; start: number };

const NEWLINE = 10;
const decoder = new TextDecoder();

/** Yields the lines between two offsets, without their newlines. Other work runs between one chunk and the next. */
export async function* linesOf(file: string, from = 0, to = Number.POSITIVE_INFINITY): AsyncGenerator<Line> {
  if (from >= to) return;
  const chunks: AsyncIterable<Buffer> = createReadStream(file, { start: from, end: to - 1 });
  let pieces: Buffer[] = [];
  let start = from;
  try {
    for await (const chunk of chunks) {
      let rest = chunk;
      for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
        const bytes = Buffer.concat([...pieces, rest.subarray(0, end)]);
        pieces = [];
        rest = rest.subarray(end + 1);
        yield { bytes, start };
        start += bytes.length + 1;
      }
      if (rest.length) pieces.push(rest);
    }
  } catch (error) {
    throw fieldsOf(error).code === "ENOENT" ? new TranscriptGone() : error;
  }
  if (pieces.length) yield { bytes: Buffer.concat(pieces), start };
}

/** The result is empty for a line that is torn, or is not JSON. */
export function recordOf({ bytes }: Line): Fields {
  return parseFields(decoder.decode(bytes));
}
