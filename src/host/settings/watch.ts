import { existsSync, type FSWatcher, realpathSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import type { Logger } from "pino";

/** An editor may empty the file before it writes the new text. */
const SETTLE_MS = 100;

/** Calls `onChange` after the file is created, written, replaced or removed, until the returned function is called. */
export function watchConfig(file: string, onChange: () => void, log: Logger): () => void {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  const warn = (err: unknown) => log.warn({ err }, "could not watch the settings file");

  function stop() {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
    watchers = [];
  }

  function settled() {
    // The file may have become a link, or a link to somewhere else.
    stop();
    start();
    onChange();
  }

  function start() {
    try {
      // A watcher of the file itself would lose it when an editor replaces it, so its folder is watched.
      for (const path of new Set([file, existsSync(file) ? realpathSync(file) : file])) {
        const watcher = watch(dirname(path), { persistent: false }, (_event, name) => {
          if (name !== basename(path)) return;
          clearTimeout(timer);
          timer = setTimeout(settled, SETTLE_MS);
        });
        watchers.push(watcher.on("error", warn));
      }
    } catch (error) {
      warn(error);
    }
  }

  start();
  return stop;
}
