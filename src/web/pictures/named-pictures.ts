import type { ToolBody } from "../../protocol/item.ts";
import { pictureType } from "../../protocol/picture.ts";
import { parseFileReference } from "../text/file-reference.ts";

const MOST_NAMED = 6;
/** These parts of a reply name no picture of their own: fenced code, and images, which are drawn where they stand. */
const SKIPPED = /```[\s\S]*?(?:```|$)|!\[[^\][\n]*\]\([^()\n]*\)/g;
const WORD = /`[^`\n]+`|[^\s`"'()<>[\]*|,]+/g;

/** Returns the path in `cwd` of the picture at an address. A remote address never has one. */
export function picturePath(address: string, cwd: string): string | undefined {
  const path = address.startsWith("//") ? undefined : parseFileReference(address, cwd)?.path;
  return path && pictureType(path) ? path : undefined;
}

/** Returns the pictures in `cwd` that a reply names in passing, as in "I saved it as `shots/home.png`". */
export function namedPictures(text: string, cwd: string): string[] {
  const words = text.replace(SKIPPED, " ").match(WORD) ?? [];
  const names = words.map((word) => word.replace(/^`|[`.:;!?]$/g, "")).filter(pictureType);
  return [...new Set(names.flatMap((name) => picturePath(name, cwd) ?? []))].slice(0, MOST_NAMED);
}

export function pictureReadBy({ category, status, path }: ToolBody): string | undefined {
  return category === "read" && status === "done" && path && pictureType(path) ? path : undefined;
}
