import { createHash } from "node:crypto";
import { fstatSync, ftruncateSync, readSync, writeSync } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { CHANGE_LIMITS } from "../protocol/changes.ts";
import { type EditableFile, TOO_LARGE_TO_EDIT } from "../protocol/file-methods.ts";
import { Refusal } from "../protocol/refusal.ts";
import { readConfined } from "./browse.ts";
import { blobId } from "./disk.ts";
import { decodeText, encodeLike } from "./text-file.ts";

export type FilePlace = { root: string; path: string; dataFolder: string };

/** This runs `write`, which changes the file at that real path and returns the id of its new blob. */
export type AroundWrite = (file: string, write: () => Promise<string>) => Promise<unknown>;

export function openForEditing({ root, path, dataFolder }: FilePlace): Promise<EditableFile> {
  return readConfined(root, path, dataFolder, { file: async (file) => editable(readWhole(file, path), path) });
}

/** Writes into the file itself, so its mode, its owner and every link to it stay. */
export async function saveEdit(place: FilePlace, edit: EditableFile, around: AroundWrite): Promise<EditableFile> {
  const { root, path, dataFolder } = place;
  const target = await readConfined(root, path, dataFolder, { file: async (_file, _stats, real) => real });
  let saved = edit;
  // Waiting for its turn takes time, in which another program may put a new file under the name.
  await around(target, () =>
    readConfined(root, path, dataFolder, {
      writes: true,
      async file(file) {
        const bytes = applyEdit(file, path, edit);
        saved = editable(bytes, path);
        await file.datasync();
        return blobId(bytes);
      },
    }),
  );
  return saved;
}

/** This is synchronous, so that as little as possible comes between the comparison and the write. */
function applyEdit(file: FileHandle, path: string, { text, version }: EditableFile): Buffer {
  const before = readWhole(file, path);
  const current = editable(before, path);
  // A save whose answer was lost may be sent again.
  if (current.text === text) return before;
  if (current.version !== version)
    throw new Refusal("conflict", `${path} has changed since you opened it, so nothing was saved.`);
  const after = encodeLike(before, text);
  if (after.length > CHANGE_LIMITS.shownBytes) throw new Refusal("limit", `The text is ${TOO_LARGE_TO_EDIT}.`);
  try {
    overwrite(file, after);
  } catch (error) {
    // On a full disk, the old bytes still have their room.
    overwrite(file, before);
    throw error;
  }
  return after;
}

function overwrite({ fd }: FileHandle, bytes: Buffer): void {
  for (let at = 0; at < bytes.length; ) at += writeSync(fd, bytes, at, bytes.length - at, at);
  ftruncateSync(fd, bytes.length);
}

function readWhole({ fd }: FileHandle, path: string): Buffer {
  const { size } = fstatSync(fd);
  if (size > CHANGE_LIMITS.shownBytes) throw new Refusal("limit", `${path} is ${TOO_LARGE_TO_EDIT}.`);
  const bytes = Buffer.alloc(size);
  return bytes.subarray(0, readSync(fd, bytes, 0, size, 0));
}

function editable(bytes: Buffer, path: string): EditableFile {
  return { text: decodeText(bytes, path), version: createHash("sha256").update(bytes).digest("base64url") };
}
