import type { Picture, PictureInfo } from "../../protocol/picture.ts";
import { type Stream, writeAll } from "../../protocol/stream.ts";

/** Starts to write the picture from `offset` on, and returns the method's answer. */
export function sendPicture(stream: Stream, offset: number, { bytes, version }: Picture): PictureInfo {
  void writeAll(stream, bytes.subarray(offset));
  return { size: bytes.length, version };
}
