import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Environment } from "../agents/agent.ts";
import { messageOf } from "../protocol/refusal.ts";
import { programPath } from "../system/programs.ts";

/** Writes files, keyed by their path in `folder`. */
export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}

/** Makes `folder` a git repository with `files` as its one commit. */
export async function createRepository(folder: string, files: Record<string, string>, env: Environment): Promise<void> {
  await writeFiles(folder, files);
  const git = (...args: string[]) => promisify(execFile)(programPath("git", env), args, { cwd: folder, env });
  try {
    await git("-c", "init.defaultBranch=main", "init");
    await git("add", ".");
    await git("-c", "user.name=Reins", "-c", "user.email=reins@example.invalid", "commit", "-m", "Add the sample");
  } catch (error) {
    throw new Error(`Could not make the sample repository. Is git installed? (${messageOf(error)})`);
  }
}
