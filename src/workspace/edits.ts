import { resolve } from "node:path";
import { applyPatch } from "diff";
import { type Change, MODES } from "../core/attribution.ts";
import type { Diff } from "../protocol/request.ts";
import { shown } from "./git.ts";
import type { Store } from "./store.ts";

/** The changes that these edits, given oldest first, account for to the last line. No one else had a part in them. */
export async function explainedBy(
  edits: Diff[],
  changes: Change[],
  store: Store,
  cwd: string,
  earlierFolders: string[] = [],
): Promise<Set<Change>> {
  const byFile = new Map<string, Diff[]>();
  for (const edit of edits) {
    const file = resolve(cwd, edit.path);
    byFile.set(file, [...(byFile.get(file) ?? []), edit]);
  }
  // An edit from before the chat moved names its file in the folder of that time.
  const editsOf = ({ path }: Change) =>
    [cwd, ...earlierFolders].map((folder) => byFile.get(resolve(folder, shown(path)))).find(Boolean) ?? [];
  const named = changes.filter((change) => editsOf(change).length && isPlainEdit(change));
  const ids = named.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat());
  const contents = ids.length ? await store.readAll(ids) : [];
  const texts = new Map(ids.map((id, at) => [id, String(contents[at])]));
  const text = (version: Change["before"]) => texts.get(version?.id ?? "") ?? "";
  return new Set(named.filter((change) => leadTo(editsOf(change), text(change.before), text(change.after))));
}

export function leadTo(edits: Diff[], before: string, after: string): boolean {
  let text: string | false = asLines(before);
  try {
    for (const { patch, created } of edits) {
      const hunks = asLines(patch).replace(/^\\.*\n/gm, "");
      if (text !== false) text = applyPatch(created ? "" : text, hunks);
    }
  } catch {
    return false;
  }
  return text !== false && asLines(text) === asLines(after);
}

/** An agent's account of an edit does not keep to the file's line endings. */
function asLines(text: string): string {
  return (text && !text.endsWith("\n") ? `${text}\n` : text).replaceAll("\r\n", "\n");
}

function isPlainEdit({ before, after }: Change): boolean {
  const mode = before?.mode ?? MODES.file;
  return (mode === MODES.file || mode === MODES.executable) && mode === (after?.mode ?? mode);
}
