import { readAll, type Stream, writeAll } from "./stream.ts";

const NEWLINE = 10;

/** Writes each value as a line of JSON, which ends a chunk. The next is not asked for until the reader keeps up. */
export function writeValues(stream: Stream, values: AsyncIterable<unknown>): Promise<void> {
  async function* lines() {
    for await (const value of values) yield new TextEncoder().encode(`${JSON.stringify(value)}\n`);
  }
  return writeAll(stream, lines());
}

/** Reads what `writeValues` wrote, with one value in memory at a time. If the stream was cut short, this throws. */
export async function* readValues<Value>(stream: Stream): AsyncGenerator<Value> {
  const decoder = new TextDecoder();
  let line = "";
  for await (const chunk of stream) {
    line += decoder.decode(chunk, { stream: true });
    if (chunk.at(-1) !== NEWLINE) continue;
    yield JSON.parse(line);
    line = "";
  }
  await readAll(stream);
}
