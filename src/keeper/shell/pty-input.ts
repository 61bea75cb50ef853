import { writeSync } from "node:fs";

const RETRY_MS = 5;
/** A terminal drops input that no program reads, and so does this past that much. */
const MAX_WAITING_BYTES = 4 * 2 ** 20;
const CTRL_C = "\x03";

/**
 * Returns a function that types into a pseudo-terminal and never blocks. The library's own `write` blocks once the
 * terminal is full, so a long paste into a program that echoes it would leave each waiting for the other for ever.
 */
export function ptyInput(fd: number): (text: string) => void {
  let waiting = Buffer.alloc(0);
  let retry: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(retry);
    try {
      while (waiting.length) waiting = waiting.subarray(writeSync(fd, waiting));
    } catch (error) {
      // Any other error means that the shell has exited.
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") retry = setTimeout(flush, RETRY_MS);
    }
  }

  return (text) => {
    if (text === CTRL_C) waiting = Buffer.from(text);
    else if (waiting.length < MAX_WAITING_BYTES) waiting = Buffer.concat([waiting, Buffer.from(text)]);
    flush();
  };
}
