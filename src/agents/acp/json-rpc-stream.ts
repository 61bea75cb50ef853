import type { AnyMessage, Stream } from "@agentclientprotocol/sdk/unstable";
import type { LaunchedProcess } from "../agent.ts";
import { fieldsOf, oneLine } from "../fields.ts";

const MESSAGE_MB = 32;
/** Launchers print banners before the first message. After it, a garbled line may be a lost request. */
const BANNER_LINES = 20;
const NEWLINE = 10;

/**
 * Carries lines of JSON-RPC over a process's pipes. The SDK's own reader skips invalid lines, so a turn could wait for
 * ever.
 */
export function jsonRpcStream(process: LaunchedProcess, broke: (how: string) => void): Stream {
  let pieces: Buffer[] = [];
  let size = 0;
  let offset = 0;
  let bannerLines = BANNER_LINES;

  function* messagesIn(bytes: Buffer): Generator<AnyMessage> {
    for (let start = 0; start < bytes.length; ) {
      const newline = bytes.indexOf(NEWLINE, start);
      const piece = bytes.subarray(start, newline < 0 ? undefined : newline);
      size += piece.length;
      if (size > MESSAGE_MB * 2 ** 20) throw new Error(`sent a message over the limit of ${MESSAGE_MB} MB`);
      pieces.push(piece);
      if (newline < 0) return;
      const line = Buffer.concat(pieces).toString().trim();
      [pieces, size, start] = [[], 0, newline + 1];
      const message = parseMessage(line);
      if (message) {
        bannerLines = 0;
        yield message;
      } else if (line && bannerLines-- <= 0) throw new Error(`printed something that is not ACP (${oneLine(line)})`);
    }
  }

  let read: (bytes: Buffer) => void;
  const stopReading = () => void process.stdout.off("data", read).resume();
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      read = (bytes) => {
        offset += bytes.length;
        // No later host reads this output again, so the keeper need not hold it.
        process.acknowledge?.(offset, "");
        try {
          for (const message of messagesIn(bytes)) controller.enqueue(message);
        } catch (error) {
          stopReading();
          broke((error as Error).message);
        }
      };
      process.stdout.on("data", read);
    },
    cancel: stopReading,
  });
  const writable = new WritableStream<AnyMessage>({
    write: (message) => void process.stdin.write(`${JSON.stringify(message)}\n`),
  });
  return { readable, writable };
}

function parseMessage(line: string): AnyMessage | undefined {
  try {
    const message = JSON.parse(line);
    const { jsonrpc, method, id } = fieldsOf(message);
    return jsonrpc === "2.0" && (typeof method === "string" || id !== undefined) ? message : undefined;
  } catch {
    return undefined;
  }
}
