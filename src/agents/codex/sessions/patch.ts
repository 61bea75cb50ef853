import { resolve } from "node:path";
import { patchOf } from "../../diffs.ts";
import type { FileChange } from "../protocol.ts";

const KINDS = { Add: "add", Delete: "delete", Update: "update" } as const;

/** Reads a patch as Codex's models write it. That has no line numbers, so each hunk counts from 1. */
export function changesIn(patch: string, cwd: string): FileChange[] {
  return patch.split(/^(?=\*\*\* (?:Add|Delete|Update) File: )/m).flatMap((section): FileChange | [] => {
    const [, verb, name] = /^\*\*\* (Add|Delete|Update) File: (.+)/.exec(section) ?? [];
    if (!name) return [];
    const type = KINDS[verb as keyof typeof KINDS];
    const path = resolve(cwd, name.trim());
    const body = section.replace(/^\*\*\* .*\r?\n?/gm, "");
    if (type !== "update") return { path, kind: { type }, diff: body.replace(/^\+/gm, "") };
    const movedTo = /^\*\*\* Move to: (.+)/m.exec(section)?.[1];
    const hunks = body
      .split(/^@@.*\r?\n/m)
      .filter(Boolean)
      .map(hunkOf);
    return { path, kind: { type, move_path: movedTo && resolve(cwd, movedTo.trim()) }, diff: patchOf(hunks) };
  });
}

function hunkOf(text: string) {
  const lines = text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((line) => line || " ");
  const without = (mark: string) => lines.filter((line) => !line.startsWith(mark)).length;
  return { oldStart: 1, oldLines: without("+"), newStart: 1, newLines: without("-"), lines };
}
