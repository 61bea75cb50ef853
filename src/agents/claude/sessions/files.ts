import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { type Environment, type SessionRef, TranscriptGone } from "../../agent.ts";
import { configFolder } from "../environment.ts";
import { isFromSdk } from "./entries.ts";

/** `size` is where reading stops, as the agent may go on writing. */
export type Transcript = { file: string; size: number };

/** Past this, Claude Code cuts a project folder's name short and adds a hash. */
const NAME_CHARS = 200;
const TAIL_BYTES = 64_000;

/** Returns the folders that hold transcripts, or with `cwd` those that are named after it. */
export async function projectFolders(env: Environment, cwd?: string): Promise<string[]> {
  const root = join(configFolder(env), "projects");
  const wanted = cwd && projectName(cwd).slice(0, NAME_CHARS);
  const names = await readdir(root).catch(() => []);
  return names.filter((name) => !wanted || name.slice(0, NAME_CHARS) === wanted).map((name) => join(root, name));
}

export async function findTranscript(env: Environment, { id, cwd }: SessionRef): Promise<Transcript | undefined> {
  // A session that entered a worktree has moved to that folder's project.
  for (const scope of [cwd, undefined]) {
    for (const folder of await projectFolders(env, scope)) {
      const file = join(folder, `${id}.jsonl`);
      const found = await stat(file).catch(() => undefined);
      if (found?.isFile()) return { file, size: found.size };
    }
  }
  return undefined;
}

export async function requireTranscript(env: Environment, session: SessionRef): Promise<Transcript> {
  const transcript = await findTranscript(env, session);
  if (!transcript) throw new TranscriptGone();
  return transcript;
}

/** Returns where the transcripts of `cwd` go, unless its name is too long to tell. */
export function projectFolderOf(env: Environment, cwd: string): string | undefined {
  return cwd.length > NAME_CHARS ? undefined : join(configFolder(env), "projects", projectName(cwd));
}

function projectName(cwd: string): string {
  return cwd.replace(/[^a-zA-Z0-9]/g, "-");
}

/** Each record ends with the kind of process that wrote it, so the end of the file is enough. */
export function endsWithForeignRecord(env: Environment, { id, cwd }: SessionRef): boolean {
  const file = join(configFolder(env), "projects", projectName(cwd), `${id}.jsonl`);
  if (!existsSync(file)) return false;
  const handle = openSync(file, "r");
  try {
    const tail = Buffer.allocUnsafe(TAIL_BYTES);
    const length = readSync(handle, tail, { position: Math.max(0, fstatSync(handle).size - TAIL_BYTES) });
    const entrypoint = [...tail.toString("latin1", 0, length).matchAll(/"entrypoint":"([^"]*)"/g)].at(-1)?.[1];
    return entrypoint !== undefined && !isFromSdk({ entrypoint });
  } finally {
    closeSync(handle);
  }
}
