import type { ImageType } from "../../protocol/attachment.ts";

/** No stored name starts with a dot. */
export const PARTIAL = ".partial";

const SIGNATURES: [ImageType, RegExp][] = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/],
];

export function imageTypeOf(bytes: Buffer): ImageType | undefined {
  const start = bytes.toString("hex", 0, 12);
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

/** Returns a name that is safe in a shell and a file system, fits in 255 bytes, and keeps the extension. */
export function safeName(name: string): string {
  const plain = [...name.normalize().replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")];
  const short = (plain.length > 60 ? [...plain.slice(0, 45), ...plain.slice(-15)] : plain).join("");
  return short.replace(/^(?=$|[.-]|(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, "_").replace(/\.$/, "_");
}
