import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import code from "../hooks/mod.ts?module";
import type { ModSettings } from "../hooks/mod-api.ts";
import { DRAFT, FOLDED_PASTE } from "./draft.ts";
import type { HookListener } from "./hook-listener.ts";
import { noteFiles } from "./mod-notes.ts";
import { STAND_IN } from "./stand-in.ts";

/** Marks a request as the mod passes it down, since our own hook is among those that hear of it there. */
export const PASSED_DOWN = "heard_by_reins";

function source(listener: HookListener, hasDraft: boolean): string {
  const { command, args } = listener.hook();
  const settings: ModSettings = {
    hookCommand: [command, ...args],
    hasDraft,
    notes: noteFiles(listener.folder),
    foldedPaste: FOLDED_PASTE.source,
    roles: { standIn: STAND_IN, draft: DRAFT },
    passedDown: PASSED_DOWN,
  };
  return `const SETTINGS = ${JSON.stringify(settings)};\n${code}`;
}

/** Resolves with the folder for `--plugin-dir`. */
export async function writeMod(listener: HookListener, hasDraft: boolean): Promise<string> {
  const folder = join(listener.folder, "reins");
  const manifest = { name: "reins", description: "Leaves plans and questions to a person, here or on a device." };
  const files = {
    ".claude-plugin/plugin.json": JSON.stringify(manifest),
    "hooks/hooks.json": JSON.stringify({ modules: ["./mod.js"] }),
    "hooks/mod.js": source(listener, hasDraft),
  };
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  return folder;
}
