import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { dataPaths } from "../../client/paths.ts";
import { Refusal } from "../../protocol/refusal.ts";

const FOLDER = join(dataPaths().home, "hosts");

const key = z.string().regex(/^[\w-]{43}$/);
const knownHost = z.object({ url: z.url(), hostKey: key, deviceKeys: z.object({ publicKey: key, secretKey: key }) });

/** A known host is another machine's, with the key that pairs this command line to it. */
export type KnownHost = z.infer<typeof knownHost>;

export function hostNames(): string[] {
  const files = existsSync(FOLDER) ? readdirSync(FOLDER) : [];
  return files.flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []).sort();
}

export function readHost(name: string): KnownHost {
  const file = existingFile(name);
  try {
    return knownHost.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    throw new Refusal("unavailable", `${file} can't be read. Run \`reins disconnect ${name}\`, then connect again.`);
  }
}

/** Saves the key before `pair` spends the link, and gives the file its name only once pairing has worked. */
export async function addHost<Result>(name: string, host: KnownHost, pair: () => Promise<Result>): Promise<Result> {
  mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
  const partial = join(FOLDER, `${name}.${process.pid}`);
  try {
    writeFileSync(partial, JSON.stringify(host), { mode: 0o600, flush: true });
    const result = await pair();
    renameSync(partial, join(FOLDER, `${name}.json`));
    return result;
  } finally {
    rmSync(partial, { force: true });
  }
}

export function forgetHost(name: string): void {
  rmSync(existingFile(name));
}

function existingFile(name: string): string {
  const names = hostNames();
  if (names.includes(name)) return join(FOLDER, `${name}.json`);
  const known = names.length ? ` Known: ${names.join(", ")}.` : "";
  throw new Refusal("not-found", `No host is named ${name}.${known} To add one: reins connect LINK --name ${name}`);
}
