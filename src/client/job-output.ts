import type { JobOutput } from "../protocol/job.ts";
import type { Client } from "./client.ts";
import { closeOnAbort } from "./transfers.ts";
import { whenOnline } from "./when-online.ts";

/** Hands over a job's log piece by piece, across lost connections. It resolves after the last piece, which has the exit. */
export function followJob(client: Client, job: string, take: (piece: JobOutput) => void, signal?: AbortSignal) {
  let offset = 0;
  return whenOnline(client, async () => {
    if (signal?.aborted) return;
    const { stream } = await client.open("job/read", { job, offset });
    closeOnAbort(stream, signal);
    for await (const chunk of stream) {
      const piece: JobOutput = JSON.parse(new TextDecoder().decode(chunk));
      offset = piece.next;
      take(piece);
    }
    stream.close();
    const error = await stream.closed;
    if (error && !stream.isComplete) throw error;
  });
}
