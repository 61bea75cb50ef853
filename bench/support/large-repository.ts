import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { IDENTITY } from "../../tests/support/checkout.ts";

export const FILES = 50_000;
const FILE_BYTES = 2_000;

/** Makes a repository at `cwd` with one commit on `main`, of 50,000 files in 2,000 folders. */
export async function largeRepository(cwd: string) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...IDENTITY };
  const git = (...args) => execFileSync("git", args, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 30 });
  const pathOf = (index) =>
    join(cwd, `package-${Math.floor(index / 1000)}`, `part-${Math.floor(index / 25)}`, `${index}.txt`);

  for (let index = 0; index < FILES; index++) {
    if (index % 25 === 0) mkdirSync(dirname(pathOf(index)), { recursive: true });
    writeFileSync(pathOf(index), randomBytes(FILE_BYTES / 2).toString("hex"));
  }
  // Git reads a file again for as long as it is as new as the index.
  await delay(1_100);
  git("init", "--quiet", "--initial-branch=main");
  git("config", "gc.auto", "0");
  git("-c", "core.bigFileThreshold=1", "add", ".");
  git("commit", "-qm", "Add");
  return { env, git, pathOf };
}
