import { messageOf } from "../../protocol/refusal.ts";
import type { Stream } from "../../protocol/stream.ts";
import type { Jobs } from "./jobs.ts";

/** Writes each piece of a job's log as one chunk. The job never waits: a slow reader skips what the log has dropped. */
export async function sendLog(jobs: Jobs, job: string, from: number, stream: Stream): Promise<void> {
  try {
    for (let offset = from; ; ) {
      const piece = await jobs.read(job, offset);
      if (!(await stream.write(Buffer.from(JSON.stringify(piece)))) || piece.exit) break;
      offset = piece.next;
    }
    stream.end();
  } catch (error) {
    stream.close(messageOf(error));
  }
}
