import type { Attachment } from "../protocol/attachment.ts";
import { readAll, readJson, SLICE_BYTES, type Stream } from "../protocol/stream.ts";
import type { Client } from "./client.ts";
import { whenOnline } from "./when-online.ts";

type Upload = { id: string; name: string; bytes: Blob; signal?: AbortSignal; onProgress?(fraction: number): void };

/** Goes on from where a connection was lost. */
export function upload(client: Client, { id, name, bytes, signal, onProgress }: Upload): Promise<Attachment> {
  let furthest = 0;
  return whenOnline(client, async () => {
    signal?.throwIfAborted();
    const { result, stream } = await client.open("attachment/write", { id, name, size: bytes.size });
    closeOnAbort(stream, signal);
    try {
      for (let offset = result.received; offset < bytes.size; offset += SLICE_BYTES) {
        const slice = new Uint8Array(await bytes.slice(offset, offset + SLICE_BYTES).arrayBuffer());
        if (!(await stream.write(slice))) break;
        furthest = Math.max(furthest, offset + slice.length);
        onProgress?.(furthest / bytes.size);
      }
      stream.end();
      return await readJson<Attachment>(stream);
    } finally {
      stream.close();
      signal?.throwIfAborted();
    }
  });
}

/** Only a known image gets a type, so a browser can do nothing with the rest but save it. */
export async function download(client: Client, { id, image }: Attachment, signal?: AbortSignal): Promise<Blob> {
  const chunks: Uint8Array[] = [];
  const whole = await whenOnline(client, async () => {
    signal?.throwIfAborted();
    const { stream } = await client.open("attachment/read", { id, offset: lengthOf(chunks) });
    closeOnAbort(stream, signal);
    return readAll(stream, chunks);
  });
  return new Blob(whole, { type: image ?? "application/octet-stream" });
}

export function lengthOf(chunks: Uint8Array[]): number {
  return chunks.reduce((total, { length }) => total + length, 0);
}

export function closeOnAbort(stream: Stream, signal: AbortSignal | undefined): void {
  const close = () => stream.close();
  if (signal?.aborted) close();
  signal?.addEventListener("abort", close);
  void stream.closed.then(() => signal?.removeEventListener("abort", close));
}
