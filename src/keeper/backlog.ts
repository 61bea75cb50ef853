/** Holds the latest part of a process's output. Offsets count bytes from the start of the whole. */
export class Backlog {
  start = 0;
  end = 0;
  /** A set keeps its order, and gives up its oldest entry without moving the rest. */
  readonly #chunks = new Set<{ bytes: Buffer }>();

  get size(): number {
    return this.end - this.start;
  }

  chunks(): Buffer[] {
    return [...this.#chunks].map(({ bytes }) => bytes);
  }

  append(bytes: Buffer): void {
    this.#chunks.add({ bytes });
    this.end += bytes.length;
  }

  dropBefore(offset: number): void {
    for (const chunk of this.#chunks) {
      if (this.start >= offset) return;
      const dropped = Math.min(offset - this.start, chunk.bytes.length);
      this.start += dropped;
      chunk.bytes = chunk.bytes.subarray(dropped);
      if (!chunk.bytes.length) this.#chunks.delete(chunk);
    }
  }
}
