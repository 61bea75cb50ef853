import type { Client } from "../../client/client.ts";
import { bytesOf } from "../../client/transfers.ts";
import { whenOnline } from "../../client/when-online.ts";
import { type Attachment, CHUNK_BYTES } from "../../protocol/attachment.ts";
import type { Params } from "../../protocol/methods.ts";
import { type PictureChunk, pictureType } from "../../protocol/picture.ts";

/** A picture is an attachment, a file as it is now, or one side of a change. */
export type PictureSource =
  | { attachment: Attachment }
  | { file: Omit<Params<"file/picture">, "offset"> }
  | { change: Omit<Params<"changes/picture">, "offset"> | Omit<Params<"review/picture">, "offset"> };

export type LoadedPicture = { blob: Blob; url: string; width: number; height: number };

/** A small file can decode to gigabytes, which would end the page on a phone. */
const MOST_PIXELS = 64_000_000;
const CACHED_BYTES = 60_000_000;
export const SVG = "image/svg+xml";

/** Rows come and go as the timeline scrolls. The keys are versions, and the latest used is last. */
const cache = new Map<string, Blob>();

export function nameOf(source: PictureSource): string {
  return "attachment" in source ? source.attachment.name : ("file" in source ? source.file : source.change).path;
}

/** Resolves with only the size of a picture that is over `mostBytes`. The URL is valid until `signal` aborts. */
export async function loadPicture(
  client: Client,
  source: PictureSource,
  mostBytes: number,
  signal: AbortSignal,
): Promise<LoadedPicture | number> {
  const blob = await fetchPicture(client, source, mostBytes, signal);
  if (typeof blob === "number") return blob;
  const url = await urlOf(blob, signal);
  const { naturalWidth: width, naturalHeight: height } = await new Promise<HTMLImageElement>((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => reject(new Error("This is not a picture that the browser can draw."));
    image.src = url;
  });
  if (blob.type !== SVG && width * height > MOST_PIXELS)
    throw new Error(`At ${width} × ${height}, this is too large to show.`);
  return { blob, url, width, height };
}

async function fetchPicture(client: Client, source: PictureSource, mostBytes: number, signal: AbortSignal) {
  const read = (offset: number) =>
    whenOnline(client, () => {
      signal.throwIfAborted();
      return readChunk(client, source, offset);
    });
  const attachment = "attachment" in source ? source.attachment : undefined;
  const first = attachment ? { size: attachment.size, version: attachment.id, data: undefined } : await read(0);
  const { size, version } = first;
  const cached = cache.get(version);
  if (cached) return remember(version, cached);
  if (size > mostBytes) return size;
  const pieces = first.data === undefined ? [] : [bytesOf(first.data)];
  while (pieces.length * CHUNK_BYTES < size) {
    const chunk = await read(pieces.length * CHUNK_BYTES);
    if (chunk.version !== version) throw new Error("The picture changed while it was loading.");
    pieces.push(bytesOf(chunk.data));
  }
  return remember(version, new Blob(pieces, { type: attachment?.image ?? pictureType(nameOf(source)) }));
}

async function readChunk(client: Client, source: PictureSource, offset: number): Promise<PictureChunk> {
  if ("file" in source) return client.call("file/picture", { ...source.file, offset });
  if ("change" in source) {
    const params = { ...source.change, offset };
    return "view" in params ? client.call("review/picture", params) : client.call("changes/picture", params);
  }
  const { id, size } = source.attachment;
  return { ...(await client.call("attachment/read", { id, offset })), size, version: id };
}

function remember(version: string, blob: Blob): Blob {
  cache.delete(version);
  cache.set(version, blob);
  let total = 0;
  for (const [key, { size }] of [...cache].reverse()) {
    total += size;
    if (total > CACHED_BYTES) cache.delete(key);
  }
  return blob;
}

async function urlOf(blob: Blob, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  if (blob.type !== SVG) {
    const url = URL.createObjectURL(blob);
    signal.addEventListener("abort", () => URL.revokeObjectURL(url));
    return url;
  }
  // A blob's URL has the app's origin, so an SVG that is opened in a tab of its own could reach the device's keys.
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
