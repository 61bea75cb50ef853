/** Every browser draws these. */
const TYPES = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
  ["avif", "image/avif"],
  ["bmp", "image/bmp"],
  ["ico", "image/x-icon"],
  ["svg", "image/svg+xml"],
]);

/** The bytes follow on a stream, from the offset that was asked for. `version` changes whenever they do. */
export type PictureInfo = { size: number; version: string };

/** The host reads a picture in this form. */
export type Picture = { bytes: Uint8Array; version: string };

/** Returns the media type of a file that is named as a picture. */
export function pictureType(name: string): string | undefined {
  return TYPES.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "");
}
