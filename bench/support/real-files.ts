import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { World } from "../../tests/support/world.ts";

export const PACKAGES = join(import.meta.dirname, "../../node_modules");

/** These hold over 5,000 files of source, types and source maps, whose single lines are long. */
const SOURCES = ["puppeteer-core", "@redis/client", "@base-ui/react"].flatMap((name) =>
  readdirSync(join(PACKAGES, name), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(PACKAGES, join(entry.parentPath, entry.name)))
    .filter((path) => !path.includes("node_modules"))
    .sort(),
);

/** Takes `count` of them at even steps, so that every count gives the same mix. */
export function spread<Each>(all: Each[], count: number): Each[] {
  return Array.from({ length: count }, (_, index) => all[Math.floor((index * all.length) / count)]);
}

/** A repository of files that other people wrote, with as many branches as a tenth of them. */
export async function realRepository(world: World, count: number) {
  const cwd = await world.repository();
  const files = spread(SOURCES, count);
  for (const path of files) cpSync(join(PACKAGES, path), join(cwd, path), { preserveTimestamps: true });
  const sh = (script: string, folder = cwd) =>
    execFileSync("sh", ["-ec", script], { cwd: folder, env: world.env, encoding: "utf8", stdio: "pipe" });
  sh("git config user.name Reins; git config user.email reins@example.invalid");
  sh("git config gc.auto 0; git -c core.bigFileThreshold=1 add .; git commit -qm Packages");
  sh(`seq -f 'create refs/heads/topic-%g HEAD' ${count / 10} | git update-ref --stdin`);
  // Edits to both ends of these do not collide.
  const isSource = (path) => /\.(js|ts)$/.test(path) && readFileSync(join(cwd, path), "utf8").split("\n").length > 5;
  return { cwd, sh, sources: files.filter(isSource) };
}
