/** A relay closes a socket with one of these codes. They are not authenticated, so they only ever pick a message. */
export const HANG_UP = {
  draining: 1012,
  malformed: 4400,
  badToken: 4401,
  badProof: 4403,
  hostAway: 4404,
  declined: 4406,
  tooSlow: 4408,
  replaced: 4409,
  peerLeft: 4410,
  busy: 4429,
} as const;

export type HangUp = keyof typeof HANG_UP;
