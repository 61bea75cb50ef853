import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

/**
 * Lists the chats that have versions in a snapshot store, as a file for each. A journal can be lost, moved aside or
 * replaced by a backup, so its silence about a chat does not prove that the chat's versions may go.
 */
export class StoreOwners {
  readonly #folder: string;

  constructor(store: string) {
    this.#folder = join(store, "chats");
  }

  /** Returns nothing for a store that has never listed its chats. */
  list(): Promise<string[] | undefined> {
    return readdir(this.#folder).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
  }

  async add(chat: string): Promise<void> {
    await mkdir(this.#folder, { recursive: true });
    await writeFile(join(this.#folder, chat), "");
  }

  remove(chat: string): Promise<void> {
    return rm(join(this.#folder, chat), { force: true });
  }

  /** Returns the objects kept for a chat that the journal lacks: all that the store had when that was first seen. */
  async pinned(chat: string, allObjects: () => Promise<string[]>): Promise<string[]> {
    const file = join(this.#folder, chat);
    const text = await readFile(file, "utf8");
    // The full stop shows that the list was written to its end.
    if (text.endsWith(".")) return text.split("\n").slice(0, -1);
    const ids = await allObjects();
    await writeFile(file, [...ids, "."].join("\n"));
    return ids;
  }
}
