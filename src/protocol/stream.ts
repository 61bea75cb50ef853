import { messageOf, Refusal } from "./refusal.ts";

export const STREAM_LIMITS = {
  /** One connection may have this many streams open. */
  open: 256,
  chunkBytes: 4 * 2 ** 20,
  /** A writer may begin a chunk while it is less than this far ahead of its reader. */
  creditBytes: 2 ** 19,
} as const;

/**
 * A stream carries ordered chunks of bytes both ways, and keeps their boundaries. A client opens one with `Client.open`,
 * by a method that has a `stream` parameter, and that method's handler gets the other end. It closes with its connection.
 *
 * Read it with one `for await`. Asking for the next chunk gives the writer credit for the last. The loop never throws:
 * it finishes when no more can come, and `isComplete` then tells an end from a cut.
 */
export interface Stream extends AsyncIterable<Uint8Array> {
  /**
   * Resolves to true once the chunk is on its way, which takes credit from the reader and room on the link, or to false
   * if the stream closes first. Until then the chunk must not change. A writer that awaits this holds one chunk at most.
   */
  write(chunk: Uint8Array): Promise<boolean>;
  /** Says, after the chunks written so far, that no more will follow. The other end may still write. */
  end(): void;
  /** Closes both directions now, and drops what is not yet sent. A `reason` becomes the other end's error. */
  close(reason?: string): void;
  /** This is true once the other end has called `end`, and all that it wrote has arrived. */
  readonly isComplete: boolean;
  /** Resolves once both ends have ended or one has closed: with an error if a reason was given or the connection was lost. */
  readonly closed: Promise<Error | undefined>;
}

/** Long content is written in chunks of this size. */
export const SLICE_BYTES = 65_000;

/** Writes all the content and ends the stream. If getting the content fails, this closes the stream with the reason. */
export async function writeAll(
  stream: Stream,
  content: Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  try {
    for await (const bytes of content instanceof Uint8Array ? [content] : content) {
      for (let offset = 0; offset < bytes.length; offset += SLICE_BYTES) {
        if (!(await stream.write(bytes.subarray(offset, offset + SLICE_BYTES)))) return;
      }
    }
    stream.end();
  } catch (error) {
    stream.close(messageOf(error));
  }
}

/** Adds each chunk to `chunks`, and closes the stream. If it was cut short, this throws, and `chunks` has what came. */
export async function readAll(stream: Stream, chunks: Uint8Array[] = []): Promise<Uint8Array<ArrayBuffer>[]> {
  for await (const chunk of stream) chunks.push(chunk);
  stream.close();
  if (stream.isComplete) return chunks as Uint8Array<ArrayBuffer>[];
  throw (await stream.closed) ?? new Refusal("unavailable", "The transfer was cut short.");
}

export async function readJson<Value>(stream: Stream): Promise<Value> {
  return JSON.parse(await new Blob(await readAll(stream)).text());
}
