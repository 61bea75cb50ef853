import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { posix } from "node:path";
import { Disk } from "./disk.ts";
import { onDisk } from "./git.ts";
import type { Repository } from "./repository.ts";

/** These manifests and lockfiles say what a project installs. */
const NAMES = [
  /\.(lock|lockb|lockfile)$|[-.]lock\.(json|yaml)$/,
  /^(package|npm-shrinkwrap|composer|deno)\.json$|^pnpm-workspace\.yaml$/,
  /^(requirements.*\.txt|pyproject\.toml|Pipfile|setup\.(py|cfg))$/,
  /^(Cargo\.toml|go\.(mod|sum)|Gemfile|mix\.exs|\.gitmodules|\.tool-versions|\.?mise\.toml)$/,
];

/** This has a digest of each manifest and lockfile, by its path. */
export type Manifests = Map<string, string>;

/** Reads the files that name dependencies, in any folder, as they are on disk. It leaves out ignored ones. */
export async function readManifests(repository: Repository): Promise<Manifests> {
  const { root } = repository;
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules/"];
  const disk = new Disk(root);
  const manifests: Manifests = new Map();
  for (const path of await repository.list(args)) {
    if (!NAMES.some((pattern) => pattern.test(posix.basename(path)))) continue;
    const stats = disk.stat(path);
    // An empty file names nothing, and may be a placeholder of the sandbox.
    if (!stats?.isFile() || !stats.size) continue;
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(onDisk(root, path))) hash.update(chunk);
    manifests.set(path, hash.digest("base64url"));
  }
  return manifests;
}

export function dependenciesId(manifests: Manifests): string {
  return createHash("sha256")
    .update(JSON.stringify([...manifests].sort()))
    .digest("base64url");
}
