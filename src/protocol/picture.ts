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

/** `data` is one chunk in base64, and `size` is that of the whole picture. `version` changes whenever its bytes do. */
export type PictureChunk = { data: string; size: number; version: string };

/** Returns the media type of a file that is named as a picture. */
export function pictureType(name: string): string | undefined {
  return TYPES.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "");
}
