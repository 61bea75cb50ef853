import { constants, copyFile, mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

/**
 * A sandbox that is fixed as its process starts can't name an attachment that comes later. So it names the chat's
 * inbox, which gets a copy of each, as `CHAT/ATTACHMENT/NAME`. Commands can write there, so Reins never reads one.
 */
export class Inboxes {
  readonly folder: string;

  constructor(attachmentsFolder: string) {
    this.folder = join(dirname(attachmentsFolder), "inboxes");
  }

  pathOf(chat: string, file: string): string {
    return join(this.folder, chat, basename(dirname(file)), basename(file));
  }

  /** The copy is made outside the inbox and moved in, which follows no link that a command has left there. */
  async deliver(chat: string, file: string): Promise<void> {
    await mkdir(join(this.folder, chat), { recursive: true, mode: 0o700 });
    const staging = await mkdtemp(join(this.folder, "new-"));
    try {
      await copyFile(file, join(staging, basename(file)), constants.COPYFILE_FICLONE);
      await rename(staging, dirname(this.pathOf(chat, file)));
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }

  async remove(attachment: string): Promise<void> {
    for (const chat of await readdir(this.folder).catch(() => [])) {
      await rm(join(this.folder, chat, attachment), { recursive: true, force: true });
    }
  }
}
