import { type Fields, fieldsOf, textOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import type { Transcript } from "./files.ts";

/** Returns what the transcript last recorded of a worktree that its session is in. A resume goes back into that. */
export async function lastWorktree({ file, size }: Transcript): Promise<Fields | undefined> {
  let worktree: Fields = {};
  for await (const line of linesOf(file, 0, size)) {
    if (!line.bytes.includes('"worktree-state"')) continue;
    const record = recordOf(line);
    if (record.type === "worktree-state") worktree = fieldsOf(record.worktreeSession);
  }
  return textOf(worktree.worktreePath) ? worktree : undefined;
}

/** Returns the lines that keep a copy of a session in the worktree that it was in at the cut. The SDK's copy leaves it. */
export async function worktreeLines(upToCut: Transcript, copy: string): Promise<string> {
  const worktree = await lastWorktree(upToCut);
  if (!worktree) return "";
  // The copied messages keep their session's id, and a resume looks the worktree up by that of the last one.
  const sessions = new Set<string>();
  for await (const line of linesOf(upToCut.file, 0, upToCut.size)) sessions.add(textOf(recordOf(line).sessionId));
  // As a guest, the copy can't remove a worktree that its source may still work in.
  const worktreeSession = { ...worktree, sessionId: copy, enteredExisting: true };
  return [...sessions, copy]
    .filter(Boolean)
    .map((sessionId) => `${JSON.stringify({ type: "worktree-state", worktreeSession, sessionId })}\n`)
    .join("");
}
