import type { Client } from "../../client/client.ts";
import { closeOnAbort, download, lengthOf } from "../../client/transfers.ts";
import { whenOnline } from "../../client/when-online.ts";
import type { Attachment } from "../../protocol/attachment.ts";
import type { MethodName, Params } from "../../protocol/methods.ts";
import { pictureType } from "../../protocol/picture.ts";
import { readAll } from "../../protocol/stream.ts";

type Named<Name extends MethodName> = Omit<Params<Name>, "offset" | "stream">;

/** A picture is an attachment, a file as it is now, or one side of a change. */
export type PictureSource =
  | { attachment: Attachment }
  | { file: Named<"file/picture"> }
  | { change: Named<"changes/picture"> | Named<"review/picture"> };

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
  const known = (version: string, size: number) => {
    const cached = cache.get(version);
    return cached ? remember(version, cached) : size > mostBytes ? size : undefined;
  };
  if ("attachment" in source) {
    const { id, size, name, image = pictureType(name) } = source.attachment;
    return known(id, size) ?? remember(id, (await download(client, source.attachment, signal)).slice(0, size, image));
  }
  const chunks: Uint8Array[] = [];
  let begun: string | undefined;
  return whenOnline(client, async () => {
    signal.throwIfAborted();
    const { result, stream } = await openPicture(client, source, lengthOf(chunks));
    const { version, size } = result;
    closeOnAbort(stream, signal);
    begun ??= version;
    try {
      if (version !== begun) throw new Error("The picture changed while it was loading.");
      const type = pictureType(nameOf(source));
      return known(version, size) ?? remember(version, new Blob(await readAll(stream, chunks), { type }));
    } finally {
      stream.close();
    }
  });
}

function openPicture(client: Client, source: Exclude<PictureSource, { attachment: Attachment }>, offset: number) {
  if ("file" in source) return client.open("file/picture", { ...source.file, offset });
  const params = { ...source.change, offset };
  return "view" in params ? client.open("review/picture", params) : client.open("changes/picture", params);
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
