import type { Writable } from "node:stream";

/** Gathers what is written in this tick into one system call, which costs much less than one for each write. */
export function corkForTick(stream: Writable): void {
  if (stream.writableCorked) return;
  stream.cork();
  process.nextTick(() => stream.uncork());
}
