import type { Diff } from "../../../protocol/request.ts";
import { diffOf, patchOf } from "../../diffs.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../fields.ts";

/** Returns what an editing call would do to a file that now holds `current` (`null` if there is none). */
export function proposedDiff(tool: string, input: Fields, path: string, current: string | null): Diff {
  if (tool === "NotebookEdit") {
    return cellDiff(path, input, input.edit_mode === "insert" ? "" : cellSource(current, textOf(input.cell_id)));
  }
  if (tool === "Write") return diffOf(path, current, textOf(input.content));

  // Claude Code matches and writes with the file's own line endings.
  const whole = current?.replaceAll("\r\n", "\n") ?? null;
  const before = textOf(input.old_string);
  const after = textOf(input.new_string);
  if (!before) return diffOf(path, whole, after);
  if (!whole?.includes(before)) return excerptDiff(path, before, after);
  return diffOf(
    path,
    whole,
    whole[input.replace_all ? "replaceAll" : "replace"](before, () => after),
  );
}

/** Returns what a finished editing call did, by the agent's own account. */
export function appliedDiff(tool: string, input: Fields, path: string, result: Fields): Diff {
  if (tool === "NotebookEdit") return cellDiff(path, input, textOf(result.old_source));
  const hunks = listOf(result.structuredPatch);
  const original = typeof result.originalFile === "string" ? result.originalFile : null;
  // Claude Code's own patch has spaces where the file is indented with tabs.
  if (hunks.length && !/^\t/m.test(original ?? "")) return { path, patch: patchOf(hunks) };
  return proposedDiff(tool, input, path, original);
}

function cellDiff(path: string, input: Fields, source: string): Diff {
  return excerptDiff(path, source, input.edit_mode === "delete" ? "" : textOf(input.new_source));
}

function cellSource(notebook: string | null, id: string): string {
  try {
    const cells = listOf(fieldsOf(JSON.parse(notebook ?? "{}")).cells);
    const source = (cells.find((cell) => cell.id === id) ?? cells[Number(/^cell-(\d+)$/.exec(id)?.[1])])?.source;
    return Array.isArray(source) ? source.join("") : textOf(source);
  } catch {
    return "";
  }
}

/** An excerpt does not end the file, so it has no missing final newline to report. */
function excerptDiff(path: string, before: string, after: string): Diff {
  return diffOf(path, before && `${before}\n`, after && `${after}\n`);
}
