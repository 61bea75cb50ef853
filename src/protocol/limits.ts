export const LIMITS = {
  promptBytes: 1_000_000,
  attachmentBytes: 20 * 2 ** 20,
  attachments: 20,
  /** The chats that agents start lie at most this deep below a person's chat, and are at most this many in all. */
  childDepth: 3,
  descendants: 32,
  queuedPrompts: 100,
  /** This much of a tool's output, input or diff travels with its item. The rest is read on demand. */
  inlineChars: 32_000,
  pageItems: 100,
  pageBytes: 512_000,
  /** This bounds one JSON-RPC message to the host. JSON may need six bytes for one byte of a prompt. */
  messageBytes: 8_000_000,
  /** This much may wait for one slow reader before it is disconnected and has to catch up. */
  backlogBytes: 16_000_000,
  handshakeMs: 5_000,
  handshakeBytes: 4_000,
  pairingMs: 600_000,
} as const;

/** Returns why a prompt can't be sent, if it can't. Clients check first, so that the text never leaves the composer. */
export function promptProblem(text: string): string | undefined {
  const bytes = new TextEncoder().encode(text).length;
  if (bytes <= LIMITS.promptBytes) return undefined;
  return `The prompt is ${bytes.toLocaleString("en")} bytes, over the limit of 1 MB. Save it as a file and mention the file.`;
}

/** An agent that was started while a message is being typed waits this long for the message. */
export const PREWARM_LIFE_MS = 2 * 60_000;
