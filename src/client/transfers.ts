import { type Attachment, CHUNK_BYTES } from "../protocol/attachment.ts";
import type { Client } from "./client.ts";
import { whenOnline } from "./when-online.ts";

type Upload = { id: string; name: string; bytes: Blob; signal?: AbortSignal; onProgress?(fraction: number): void };

/** Sends one piece at a time, so that other commands pass between them. Goes on from where a connection was lost. */
export async function upload(client: Client, { id, name, bytes, signal, onProgress }: Upload): Promise<Attachment> {
  for (let offset = 0; ; ) {
    const piece = new Uint8Array(await bytes.slice(offset, offset + CHUNK_BYTES).arrayBuffer());
    const data = btoa(Array.from(piece, (byte) => String.fromCharCode(byte)).join(""));
    const { received, attachment } = await whenOnline(client, () => {
      signal?.throwIfAborted();
      return client.call("attachment/write", { id, name, size: bytes.size, offset, data });
    });
    if (attachment) return attachment;
    offset = received;
    onProgress?.(received / bytes.size);
  }
}

/** Only a known image gets a type, so a browser can do nothing with the rest but save it. */
export async function download(client: Client, { id, size, image }: Attachment): Promise<Blob> {
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  for (let offset = 0; offset < size; offset += CHUNK_BYTES) {
    const { data } = await whenOnline(client, () => client.call("attachment/read", { id, offset }));
    pieces.push(bytesOf(data));
  }
  return new Blob(pieces, { type: image ?? "application/octet-stream" });
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}
