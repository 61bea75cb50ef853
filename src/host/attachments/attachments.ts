import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { open, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import pLimit from "p-limit";
import type { Logger } from "pino";
import type { AttachmentOwners } from "../../journal/attachment-owners.ts";
import { type Attachment, CHUNK_BYTES } from "../../protocol/attachment.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { imageTypeOf, PARTIAL, safeName } from "./stored-files.ts";

/** An upload may wait this long in a draft. */
const ABANDONED_MS = 7 * 24 * 3_600_000;

type Chunk = { id: string; name: string; size: number; offset: number; bytes: Uint8Array };

/** Stores each attached file as `ID/NAME` in one private folder. A file never changes once it is whole. */
export class Attachments {
  readonly #folder: string;
  readonly #owners: AttachmentOwners;
  /** A piece that is sent again after a reconnect may overtake its first copy. */
  readonly #writing = pLimit(1);

  constructor(folder: string, owners: AttachmentOwners) {
    this.#folder = folder;
    this.#owners = owners;
  }

  /** Takes a piece only if it is the next, and tells how much is here, so that an upload can go on from there. */
  write(chunk: Chunk): Promise<{ received: number; attachment?: Attachment }> {
    return this.#writing(() => this.#write(chunk));
  }

  read(id: string, offset: number): Buffer {
    return readSlice(this.#path(id), offset, CHUNK_BYTES);
  }

  /** Returns what a message stores of its uploads. */
  describe(ids: string[]): Attachment[] {
    return [...new Set(ids)].map((id) => this.#describe(id));
  }

  #path(id: string): string {
    const name = this.#storedName(id);
    if (!name) throw new Refusal("not-found", "An attachment is no longer on the host. Attach the file again.");
    return join(this.#folder, id, name);
  }

  /** Returns the file's path, even if the file is gone. */
  pathOf({ id, name }: Attachment): string {
    return join(this.#folder, id, name);
  }

  belongsTo(chat: string, path: string): boolean {
    const id = basename(dirname(path));
    return this.#owners.owners(id).includes(chat) && path === join(this.#folder, id, this.#storedName(id) ?? "");
  }

  /** Removes the named attachments that no chat uses. */
  async discard(ids: string[]): Promise<void> {
    for (const id of ids) {
      if (!this.#owners.owners(id).length) await rm(join(this.#folder, id), { recursive: true, force: true });
    }
  }

  /** Removes abandoned uploads now, and then every hour. */
  async sweepUntil(closed: Promise<void>, log: Logger): Promise<void> {
    const sweep = () => this.sweep().catch((error) => log.warn({ code: error.code }, "Uploads could not be swept"));
    const timer = setInterval(sweep, 3_600_000);
    await Promise.all([sweep(), closed]);
    clearInterval(timer);
  }

  async sweep(): Promise<void> {
    for (const id of await readdir(this.#folder).catch(() => [])) {
      const stats = await stat(join(this.#folder, id)).catch(() => undefined);
      if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) await this.discard([id]);
    }
  }

  async #write({ id, name, size, offset, bytes }: Chunk) {
    if (offset + bytes.length > size) throw new Refusal("invalid", "The upload is longer than its stated size.");
    if (!this.#storedName(id)) {
      const partial = join(this.#folder, id, PARTIAL);
      mkdirSync(dirname(partial), { recursive: true, mode: 0o700 });
      const file = await open(partial, "a", 0o600);
      try {
        if ((await file.stat()).size === offset) await file.appendFile(bytes);
        const received = (await file.stat()).size;
        if (received < size) return { received };
        await file.sync();
      } finally {
        await file.close();
      }
      await rename(partial, join(this.#folder, id, safeName(name)));
    }
    return { received: size, attachment: this.#describe(id) };
  }

  #describe(id: string): Attachment {
    const path = this.#path(id);
    const image = imageTypeOf(readSlice(path, 0, 12));
    return { id, name: basename(path), size: statSync(path).size, ...(image && { image }) };
  }

  #storedName(id: string): string | undefined {
    const folder = join(this.#folder, id);
    return existsSync(folder) ? readdirSync(folder).find((name) => !name.startsWith(".")) : undefined;
  }
}

function readSlice(path: string, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const file = openSync(path, "r");
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
  } finally {
    closeSync(file);
  }
}
