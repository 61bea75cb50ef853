import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import type { Journal } from "../../journal/journal.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Workspace } from "../../protocol/workspace.ts";

export const PORTS_EACH = 10;
/** The blocks lie above the ports that dev servers favour, and below those that systems give to outgoing connections. */
const FIRST_PORT = 20_000;
const BLOCKS = 1_000;

/** Returns the variables that tell a process which project it works for, and which ports are its own. */
export async function workspaceVariables(
  records: Journal["workspaces"],
  { root, project }: Pick<Workspace, "root" | "project">,
): Promise<Record<string, string>> {
  return { REINS_ROOT: project, REINS_PORT: String(await portOf(records, root)) };
}

/** Returns the first of a workspace's ten ports. They stay its own for as long as its folder exists. */
export async function portOf(records: Journal["workspaces"], root: string): Promise<number> {
  const isTaken = (port: number) => [...records.all()].some(([other, each]) => each.port === port && existsSync(other));
  // Starting from the path keeps two data folders on one machine mostly apart.
  const start = createHash("sha1").update(root).digest().readUInt32BE();
  for (let tried = 0; tried < BLOCKS; tried++) {
    const port = FIRST_PORT + ((start + tried) % BLOCKS) * PORTS_EACH;
    const isUsable = !records.get(root).port && !isTaken(port) && (await areFree(port));
    // Nothing is awaited between this second look and the update, so workspaces that ask at once get different blocks.
    if (isUsable && !records.get(root).port && !isTaken(port)) records.update(root, { port });
    const own = records.get(root).port;
    if (own) return own;
  }
  throw new Refusal("limit", "No block of ten ports is free from 20000 to 29999. Archive some worktree chats.");
}

async function areFree(first: number): Promise<boolean> {
  const free = await Promise.all(Array.from({ length: PORTS_EACH }, (_, index) => isFree(first + index)));
  return free.every(Boolean);
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().on("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}
