import { mkdir, open, rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Refusal } from "../../protocol/refusal.ts";
import type { Stream } from "../../protocol/stream.ts";
import { PARTIAL, safeName } from "./stored-files.ts";

/** Returns how much of an unfinished upload is in its folder. */
export async function receivedIn(folder: string): Promise<number> {
  return (await stat(join(folder, PARTIAL)).catch(() => undefined))?.size ?? 0;
}

/** Adds what the stream brings to the unfinished upload in `folder`, and gives the file its name once it is whole. */
export async function receiveFile(folder: string, name: string, size: number, stream: Stream): Promise<void> {
  const partial = join(folder, PARTIAL);
  await mkdir(dirname(partial), { recursive: true, mode: 0o700 });
  const file = await open(partial, "a", 0o600);
  try {
    let received = (await file.stat()).size;
    for await (const chunk of stream) {
      received += chunk.length;
      if (received > size) break;
      await file.appendFile(chunk);
    }
    if (received > size) throw new Refusal("invalid", "The upload is longer than its stated size.");
    if (received < size) throw new Refusal("invalid", "The upload is shorter than its stated size.");
    await file.sync();
  } finally {
    await file.close();
  }
  await rename(partial, join(folder, safeName(name)));
}
