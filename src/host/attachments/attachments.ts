import { closeSync, createReadStream, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Logger } from "pino";
import { Inboxes } from "../../agents/sandbox/inboxes.ts";
import type { AttachmentOwners } from "../../journal/attachment-owners.ts";
import type { Attachment } from "../../protocol/attachment.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { SLICE_BYTES, type Stream, writeAll } from "../../protocol/stream.ts";
import { imageTypeOf } from "./stored-files.ts";
import { receivedIn, receiveFile } from "./uploads.ts";

/** An upload may wait this long in a draft. */
const ABANDONED_MS = 7 * 24 * 3_600_000;

type Upload = { id: string; name: string; size: number; stream: Stream };

/** Stores each attached file as `ID/NAME` in one private folder. A file never changes once it is whole. */
export class Attachments {
  readonly #folder: string;
  readonly #owners: AttachmentOwners;
  readonly #uploads = new Map<string, { stream: Stream; done: Promise<void> }>();

  constructor(folder: string, owners: AttachmentOwners) {
    this.#folder = folder;
    this.#owners = owners;
  }

  /** Tells how much of the file is here already, and takes the rest from the stream. */
  async write(upload: Upload): Promise<{ received: number }> {
    const { id, size, stream } = upload;
    // After a reconnect, the host may not have noticed that the first attempt's connection is gone.
    const earlier = this.#uploads.get(id);
    earlier?.stream.close("The upload goes on over another connection.");
    const received = Promise.resolve(earlier?.done).then(() =>
      this.#storedName(id) ? size : receivedIn(join(this.#folder, id)),
    );
    const done = received
      .then(() => this.#receive(upload))
      .catch((error) => stream.close(`The host could not keep the file. ${messageOf(error)}`))
      .finally(() => this.#uploads.get(id)?.stream === stream && this.#uploads.delete(id));
    this.#uploads.set(id, { stream, done });
    return { received: await received };
  }

  read(id: string, offset: number): AsyncIterable<Uint8Array> {
    return createReadStream(this.#path(id), { start: offset, highWaterMark: SLICE_BYTES });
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

  foldersOf(chat: string): string[] {
    return this.#owners.of(chat).map((id) => join(this.#folder, id));
  }

  /** Removes the named attachments that no chat uses. */
  async discard(ids: string[]): Promise<void> {
    for (const id of ids) {
      if (this.#owners.owners(id).length) continue;
      await new Inboxes(this.#folder).remove(id);
      await rm(join(this.#folder, id), { recursive: true, force: true });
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

  async #receive({ id, name, size, stream }: Upload): Promise<void> {
    if (!this.#storedName(id)) await receiveFile(join(this.#folder, id), name, size, stream);
    await writeAll(stream, Buffer.from(JSON.stringify(this.#describe(id))));
  }

  #describe(id: string): Attachment {
    const path = this.#path(id);
    const image = imageTypeOf(readStart(path, 12));
    return { id, name: basename(path), size: statSync(path).size, ...(image && { image }) };
  }

  #storedName(id: string): string | undefined {
    const folder = join(this.#folder, id);
    return existsSync(folder) ? readdirSync(folder).find((name) => !name.startsWith(".")) : undefined;
  }
}

function readStart(path: string, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const file = openSync(path, "r");
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, length, 0));
  } finally {
    closeSync(file);
  }
}
