import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Environment, SessionSummary } from "../../agent.ts";
import { oneLine, textOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import { entryOf } from "./entries.ts";
import { projectFolders } from "./files.ts";

const SESSION_FILE = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.jsonl$/i;
/** Claude Code repeats a session's title, to keep it this near the end. */
const TAIL_BYTES = 65_536;
const READERS = 8;

/** Sums sessions up from the two ends of their transcripts, and reads a file again only once it has changed. */
export class Listing {
  readonly #env: Environment;
  readonly #known = new Map<string, { version: string; summary: SessionSummary | undefined }>();

  constructor(env: Environment) {
    this.#env = env;
  }

  async list({ cwd, prefix = "" }: { cwd?: string; prefix?: string }): Promise<SessionSummary[]> {
    const files: string[] = [];
    for (const folder of await projectFolders(this.#env, cwd)) {
      for (const name of await readdir(folder).catch(() => [])) {
        if (name.startsWith(prefix) && SESSION_FILE.test(name)) files.push(join(folder, name));
      }
    }
    const found = new Map<string, SessionSummary>();
    const reader = async () => {
      for (let file = files.pop(); file; file = files.pop()) {
        // One file that has vanished or can't be read does not hide the rest.
        const summary = await this.#summary(file).catch(() => undefined);
        if (!summary || (cwd && summary.cwd !== cwd)) continue;
        if (summary.updatedAt >= (found.get(summary.id)?.updatedAt ?? 0)) found.set(summary.id, summary);
      }
    };
    await Promise.all(Array.from({ length: READERS }, reader));
    return [...found.values()];
  }

  async #summary(file: string): Promise<SessionSummary | undefined> {
    const stats = await stat(file);
    const version = `${stats.size}:${stats.mtimeMs}`;
    const known = this.#known.get(file);
    if (known?.version === version) return known.summary;
    const opening = stats.isFile() ? await openingOf(file) : undefined;
    const summary = opening && {
      id: basename(file, ".jsonl"),
      cwd: opening.cwd,
      title: oneLine((await givenTitle(file, stats.size)) || opening.text),
      updatedAt: Math.round(stats.mtimeMs),
    };
    this.#known.set(file, { version, summary });
    return summary;
  }
}

/** Finds the first prompt that went to the model. A session with only local commands has none. */
async function openingOf(file: string): Promise<{ cwd: string; text: string } | undefined> {
  let cwd = "";
  let command = "";
  for await (const line of linesOf(file)) {
    const record = recordOf(line);
    if (record.isSidechain && !cwd) return undefined;
    cwd ||= textOf(record.cwd);
    const entry = entryOf(record);
    if (entry.kind === "command") command = entry.text;
    if (cwd && entry.kind === "prompt") return { cwd, text: entry.text || "Pasted image" };
    if (cwd && entry.kind === "reply") return { cwd, text: command };
  }
  return undefined;
}

/** Returns the title that a person or the agent has given a session, or "" if it has none. */
export async function givenTitle(file: string, size: number): Promise<string> {
  let chosen = "";
  let generated = "";
  for await (const line of linesOf(file, Math.max(0, size - TAIL_BYTES), size)) {
    if (!line.bytes.includes('-title"')) continue;
    const { customTitle, aiTitle } = recordOf(line);
    chosen = textOf(customTitle) || chosen;
    generated = textOf(aiTitle) || generated;
  }
  return chosen || generated;
}
