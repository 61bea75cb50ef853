import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Journal } from "../../journal/journal.ts";
import { StoreOwners } from "../../workspace/store-owners.ts";
import { type FolderHistory, storeName } from "./folder-history.ts";

/** This stands for the chats of a store that was made before stores listed theirs, and that the journal lacks. */
const UNKNOWN_CHATS = "unknown";

/** A store is repacked after a deletion, and if it has grown. After a failure, the disk may have no room for that. */
export type CleaningCause = "deletion" | "growth" | "failure";

/** Frees the versions that no chat can reach. It keeps those of chats that this journal does not know. */
export class StoreCleaner {
  readonly #folder: string;
  readonly #journal: Journal;

  constructor(dataFolder: string, journal: Journal) {
    this.#folder = join(dataFolder, "snapshots");
    this.#journal = journal;
  }

  ownersOf(cwd: string): StoreOwners {
    return new StoreOwners(join(this.#folder, storeName(cwd)));
  }

  /** Returns the ids of the versions that a chat's records of one folder name. */
  versionsOf(chat: string, cwd: string): string[] {
    const state = this.#journal.chat(chat)?.state;
    const changes = state ? this.#journal.changes.in(state, cwd) : this.#journal.changes;
    const records = changes.turns(chat).flatMap(({ turn }) => changes.files(chat, turn, true));
    // Every object id counts, in whichever field of a record it stands.
    return records.flatMap((record) => JSON.stringify(record).match(/\b[0-9a-f]{40}\b/g) ?? []);
  }

  /** Removes the stores whose last chat was deleted. Returns the folders that have a store and a chat. */
  async sweep(): Promise<string[]> {
    const folders = new Map(this.#journal.chatFolders().map((cwd) => [storeName(cwd), cwd]));
    const entries = await readdir(this.#folder, { withFileTypes: true }).catch(() => []);
    const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
    for (const name of names.filter((each) => !folders.has(each))) {
      const owners = new StoreOwners(join(this.#folder, name));
      const chats = await owners.list();
      if (!chats) await owners.add(UNKNOWN_CHATS);
      else if (!chats.length) await rm(join(this.#folder, name), { recursive: true, force: true });
    }
    return names.flatMap((name) => folders.get(name) ?? []);
  }

  /** The caller holds the folder's turn. */
  async clean(history: FolderHistory, cause: CleaningCause): Promise<void> {
    const { cwd } = history;
    const path = join(this.#folder, storeName(cwd));
    if (!existsSync(path)) return;
    const owners = this.ownersOf(cwd);
    const listed = (await owners.list()) ?? [];
    const here = this.#journal.chatsUnder(cwd).filter((chat) => chat.cwd === cwd || chat.launchedIn?.cwd === cwd);
    const earlier = listed.filter((chat) => this.#journal.changes.enteredFolders(chat).includes(cwd));
    const chats = [...new Set([...here.map(({ id }) => id), ...earlier])];
    const strangers = listed.filter((chat) => !chats.includes(chat));
    if (!chats.length && !strangers.length) return history.removeStore();
    if (!existsSync(join(path, "objects"))) return;
    const store = await history.store();
    // A store from before stores listed their chats gets its list here.
    for (const chat of cause === "failure" ? [] : chats) if (!listed.includes(chat)) await owners.add(chat);
    if (cause === "growth" && !(await store.hasGrown())) return;
    const pinned = await Promise.all(strangers.map((chat) => owners.pinned(chat, () => store.allObjects())));
    const recorded = chats.flatMap((chat) => this.versionsOf(chat, cwd));
    await store.keepOnly([...pinned.flat(), ...recorded], { repack: cause !== "failure" });
  }
}
