import { createHash } from "node:crypto";
import { records } from "./git.ts";
import type { Repository } from "./repository.ts";

/** These manifests and lockfiles say what a project installs. */
const NAMES = [
  /\.(lock|lockb|lockfile)$|[-.]lock\.(json|yaml)$/,
  /^(package|npm-shrinkwrap|composer|deno)\.json$|^pnpm-workspace\.yaml$/,
  /^(requirements.*\.txt|pyproject\.toml|Pipfile|setup\.(py|cfg))$/,
  /^(Cargo\.toml|go\.(mod|sum)|Gemfile|mix\.exs|\.gitmodules|\.tool-versions|\.?mise\.toml)$/,
];

/** Returns a digest that changes with the tracked files that name dependencies, in any folder. */
export async function dependenciesId(repository: Repository): Promise<string> {
  const { output } = await repository.inert(["ls-files", "-z", "--stage"], { cwd: repository.root });
  const files = records(output).filter((line) => {
    const name = line.slice(Math.max(line.indexOf("\t"), line.lastIndexOf("/")) + 1);
    return NAMES.some((pattern) => pattern.test(name));
  });
  return createHash("sha256").update(files.join("\0")).digest("base64url");
}
