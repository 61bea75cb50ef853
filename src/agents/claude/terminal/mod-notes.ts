import { readFileSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Mode } from "../../../protocol/mode.ts";
import { orUndefined } from "../../../system/or-undefined.ts";
import { modeFrom } from "../translate/modes.ts";

/** Shift+Tab fires no hook. So the mod writes the mode down when it has `changed`, and when a session is `left`. */
export type ModeNote = "changed" | "left";

/** The mod also notes whether the prompt box holds a folded `paste`, and the `cost` of this process's turns. */
export function noteFiles(folder: string) {
  const file = (name: string) => join(folder, name);
  return { changed: file("mode-changed"), left: file("mode-left"), paste: file("paste"), cost: file("cost") };
}

export function readModNote(folder: string, note: "paste" | "cost"): string {
  return orUndefined(() => readFileSync(noteFiles(folder)[note], "utf8")) ?? "";
}

/** Each is given once, so that the end of one session is never taken for that of the next. */
export async function takeModeNote(folder: string, note: ModeNote): Promise<Mode | undefined> {
  const file = noteFiles(folder)[note];
  const text = await readFile(file, "utf8").catch(() => "");
  await rm(file, { force: true });
  return text ? (modeFrom(text) ?? "ask") : undefined;
}
