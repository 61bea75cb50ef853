import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { launchPlace } from "../../core/chat/launch-spec.ts";
import type { ChatState } from "../../core/chat/state.ts";
import type { Timeline } from "../../journal/timeline.ts";
import { contains } from "../../workspace/containment.ts";
import type { Environment } from "../../workspace/git.ts";
import { Repository } from "../../workspace/repository.ts";

/** Returns the full paths of the files that a turn's edit calls wrote, or with `onward` those of later turns too. */
export function editedFiles(timeline: Timeline, chat: ChatState, turn: string, onward = false): string[] {
  const start = timeline.get(chat.id, turn)?.position;
  if (start === undefined) return [];
  const next = onward ? undefined : timeline.turnsFrom(chat.id, start + 1)[0];
  const files = new Set<string>();
  for (const item of timeline.walk(chat.id, next?.position ?? Number.MAX_SAFE_INTEGER, start)) {
    if (item.kind !== "tool" || item.status !== "done") continue;
    // An edit names its file from the launch folder.
    for (const { path } of item.diffs ?? []) files.add(resolve(launchPlace(chat).cwd, path));
  }
  return [...files];
}

/** Returns those of the files that no snapshot of the folders has, since they lie outside or git ignores them. */
export async function beyondSnapshots(files: string[], folders: string[], env: Environment): Promise<string[]> {
  const innermostFirst = folders.toSorted((a, b) => b.length - a.length);
  const folderOf = (file: string) => innermostFirst.find((folder) => contains(folder, file));
  const present = files.filter((file) => existsSync(file));
  const beyond = present.filter((file) => !folderOf(file));
  for (const folder of folders) {
    const input = present.flatMap((file) => (folderOf(file) === folder ? `./${relative(folder, file)}\0` : []));
    const repository = input.length ? await Repository.find(folder, env).catch(() => undefined) : undefined;
    // Git fails at a path in a submodule or behind a link, having listed what came before it.
    const options = { input: input.join(""), answers: () => true };
    const { output = "" } = (await repository?.inert(["check-ignore", "-z", "--stdin"], options)) ?? {};
    for (const path of output.toString().split("\0").slice(0, -1)) beyond.push(resolve(folder, path));
  }
  return beyond.sort();
}
