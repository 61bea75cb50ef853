import type { AnyMessage, Stream } from "@agentclientprotocol/sdk/unstable";
import type { LaunchedProcess } from "../agent.ts";
import { readJsonLines } from "../json-lines.ts";

/**
 * Carries lines of JSON-RPC over a process's pipes. The SDK's own reader skips invalid lines, so a turn could wait for
 * ever.
 */
export function jsonRpcStream(process: LaunchedProcess, broke: (how: string) => void): Stream {
  let stopReading: () => void;
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      stopReading = readJsonLines(process.stdout, {
        protocol: "ACP",
        isMessage: ({ jsonrpc, method, id }) => jsonrpc === "2.0" && (typeof method === "string" || id !== undefined),
        message(message, end) {
          // No later host reads this output again, so the keeper need not hold it.
          process.acknowledge?.(end, "");
          controller.enqueue(message as AnyMessage);
        },
        broke,
      });
    },
    cancel: () => stopReading(),
  });
  const writable = new WritableStream<AnyMessage>({
    write: (message) => void process.stdin.write(`${JSON.stringify(message)}\n`),
  });
  return { readable, writable };
}
