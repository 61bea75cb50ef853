import { relative, resolve } from "node:path";
import type { Chat } from "../../protocol/chat.ts";
import { contains } from "../../workspace/containment.ts";

/** A call's row names its file from the launch folder, even after the agent has entered a worktree below that. */
export function pathNow({ cwd, launchedIn }: Pick<Chat, "cwd" | "launchedIn">, path: string): string {
  const full = launchedIn && resolve(launchedIn.cwd, path);
  return full && contains(cwd, full) && !contains(cwd, launchedIn.cwd) ? relative(cwd, full) : path;
}
