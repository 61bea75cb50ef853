import type { WebSocket } from "ws";

const TICK_MS = 2_500;
/** This is a little longer than a relay leaves between its own pings. */
const QUIET_MS = 25_000;
const TICKS_TO_ANSWER = 4;

/**
 * Ends a socket whose other end has gone without a word. Quiet is measured by the clock, so a machine that wakes asks
 * at once. The wait for the answer is counted in ticks, so that a sleep is not taken for a failure to answer.
 */
export function endWhenSilent(socket: WebSocket): void {
  let heardAt = Date.now();
  let unanswered = 0;
  for (const event of ["message", "ping", "pong"]) {
    socket.on(event, () => {
      heardAt = Date.now();
      unanswered = 0;
    });
  }
  const timer = setInterval(() => {
    if (Math.abs(Date.now() - heardAt) < QUIET_MS) return;
    if (unanswered === 0) socket.ping();
    if (unanswered++ >= TICKS_TO_ANSWER) socket.terminate();
  }, TICK_MS).unref();
  socket.once("close", () => clearInterval(timer));
}
