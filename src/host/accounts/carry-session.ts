import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { copyFile, mkdir, readdir, rename, stat } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { pipeline } from "node:stream/promises";
import type { SessionFiles, SessionRef } from "../../agents/agent.ts";

/**
 * Copies agent sessions into another account's folder, under the same ids. The current one comes first. The originals
 * stay, as forks share them.
 */
export async function carrySessions(from: SessionFiles, to: SessionFiles, sessions: SessionRef[]): Promise<void> {
  for (const session of sessions) {
    for (const path of await from.of(session)) await carry(path, join(to.root, relative(from.root, path)));
  }
  if (sessions[0]) await to.adopt?.(sessions[0]);
}

async function carry(source: string, target: string): Promise<void> {
  const [found, there] = await Promise.all([source, target].map(statOf));
  // Two accounts may share a folder, or link a part of theirs.
  if (!found || (found.ino === there?.ino && found.dev === there.dev)) return;
  if (found.isDirectory()) {
    for (const name of await readdir(source)) await carry(join(source, name), join(target, name));
    return;
  }
  await mkdir(dirname(target), { recursive: true, mode: 0o700 });
  await copyFile(source, `${target}.part`);
  // An older copy is the start of this one. Anything else holds work that was done there meanwhile.
  if (there?.size && (await hashOf(source, there.size)) !== (await hashOf(target, there.size))) {
    await copyFile(target, `${target}.${Date.now()}.kept`);
  }
  await rename(`${target}.part`, target);
}

function statOf(path: string) {
  return stat(path).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
}

async function hashOf(file: string, bytes: number): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file, { end: bytes - 1 }), hash);
  return hash.digest("hex");
}
