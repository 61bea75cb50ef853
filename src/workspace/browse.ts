import { constants, type Stats } from "node:fs";
import { type FileHandle, open, readdir, realpath, stat } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { CHANGE_LIMITS, type FileView, type FolderEntry } from "../protocol/changes.ts";
import { type Picture, pictureType } from "../protocol/picture.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { contains } from "./containment.ts";

type Readers<Result> = {
  file(file: FileHandle, stats: Stats, real: string): Promise<Result>;
  /** The file is opened for writing too. */
  writes?: boolean;
  folder?(real: string, isAllowed: (real: string) => boolean): Promise<Result>;
};

/** Returns a file's text or a folder's entries. */
export function view(root: string, path: string, dataFolder: string): Promise<FileView> {
  return readConfined(root, path, dataFolder, {
    folder: list,
    file: async (file, { size }) => contentOf(await readAt(file, 0, Math.min(size, CHANGE_LIMITS.shownBytes)), size),
  });
}

export async function readPicture(root: string, path: string, dataFolder: string): Promise<Picture> {
  if (!pictureType(path)) throw new Refusal("invalid", `${path} is not a picture.`);
  return readConfined(root, path, dataFolder, {
    async file(file, { size, ino, ctimeMs }) {
      if (size > CHANGE_LIMITS.fileBytes)
        throw new Refusal("invalid", `${path} is over the limit of 20 MB for a picture.`);
      return { bytes: await readAt(file, 0, size), version: `${ino}-${ctimeMs}-${size}` };
    },
  });
}

/** Reads a path only if it is in `root`. A link counts as where it leads, and git's and Reins's own records are refused. */
export async function readConfined<Result>(root: string, path: string, dataFolder: string, read: Readers<Result>) {
  const data = await realpath(dataFolder);
  const isAllowed = (real: string) =>
    contains(root, real) &&
    !relative(root, real).toLowerCase().split(sep).includes(".git") &&
    !(contains(root, data) && contains(data, real));
  const outside = new Refusal("forbidden", `${path} is outside the chat's folder, or leads out of it.`);
  try {
    if (!isAllowed(resolve(root, path))) throw outside;
    const real = await realpath(resolve(root, path));
    if (!isAllowed(real)) throw outside;
    const stats = await stat(real);
    if (stats.isDirectory() && read.folder) return await read.folder(real, isAllowed);
    if (!stats.isFile())
      throw new Refusal("invalid", `${path} is ${read.folder ? "neither a file nor a folder" : "not a file"}.`);
    const file = await open(
      real,
      (read.writes ? constants.O_RDWR : constants.O_RDONLY) | constants.O_NOFOLLOW | constants.O_NONBLOCK,
    );
    try {
      // A folder on the way may have been swapped for a link meanwhile.
      if ((await realpath(real)) !== real || (await file.stat()).ino !== (await stat(real)).ino) throw outside;
      return await read.file(file, stats, real);
    } finally {
      await file.close();
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const isGone = ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
    if (isGone) throw new Refusal("not-found", `There is no ${path || root}.`);
    throw new Refusal("unavailable", `${path} can't be ${read.writes ? "written" : "read"}: ${messageOf(error)}`);
  }
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), { position });
  return buffer.subarray(0, bytesRead);
}

function contentOf(bytes: Buffer, size: number): FileView {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  if (!encoding && bytes.includes(0)) return { kind: "binary", size };
  const clipped = bytes.length < size;
  return { kind: "text", text: new TextDecoder(encoding).decode(bytes, { stream: clipped }), size, clipped };
}

async function list(folder: string, isAllowed: (real: string) => boolean): Promise<FileView> {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const all = (await readdir(folder, { withFileTypes: true })).filter(({ name }) => isAllowed(join(folder, name)));
  all.sort((a, b) => Number(b.isDirectory()) - Number(a.isDirectory()) || compare(a.name, b.name));
  const entries = await Promise.all(
    all.slice(0, CHANGE_LIMITS.listedFiles).map(async (entry): Promise<FolderEntry> => {
      const follow = async () => {
        const real = await realpath(join(folder, entry.name));
        return isAllowed(real) ? stat(real) : undefined;
      };
      const target = entry.isSymbolicLink() ? await follow().catch(() => undefined) : entry;
      return { name: entry.name, kind: target?.isDirectory() ? "folder" : target?.isFile() ? "file" : "other" };
    }),
  );
  return { kind: "folder", entries, clipped: all.length > entries.length };
}
