import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { appendFile, mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Environment } from "../../agent.ts";
import { textOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import { Belongings, createFile } from "./belongings.ts";
import { type Cut, type ForkSource, findCut } from "./cutting.ts";
import { projectFolderOf } from "./files.ts";
import { worktreeLines } from "./worktree-state.ts";

export async function forkSession(env: Environment, source: ForkSource & { into?: string }): Promise<string | null> {
  const cut = await findCut(env, source);
  if (!cut) return null;
  const sdk = await import("@anthropic-ai/claude-agent-sdk");
  const id = randomUUID();
  const planName = `plan-${id}`;
  const folder = (source.into && projectFolderOf(env, source.into)) || dirname(cut.file);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, `${id}.jsonl`);
  // The copy has another name until it is complete, so that nothing lists or resumes half a copy.
  const draft = `${file}.part`;
  const belongings = new Belongings();
  try {
    const lines = linesToCopy(cut, new Set(source.before), belongings, planName);
    const copy = createWriteStream(draft, { flags: "wx", mode: 0o600 });
    await sdk.copyTranscriptForFork(lines, copy, { sessionId: id, before: cut.before?.uuid });
    const upToCut = { file: cut.file, size: cut.before?.start ?? cut.size };
    if (!source.into) await appendFile(draft, await worktreeLines(upToCut, id));
    await belongings.giveTo(env, { id, planName, source: basename(cut.file, ".jsonl"), isWhole: !cut.before });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
  // A subagent that is not copied can't be continued, but its report is in the conversation.
  await sdk.copySubagentsForFork({ sourceFile: cut.file, forkFile: file, agentIds: [], createFile, warn() {} });
  return id;
}

async function* linesToCopy(cut: Cut, leftOut: Set<string>, belongings: Belongings, planName: string) {
  for await (const line of linesOf(cut.file, 0, cut.size)) {
    const record = recordOf(line);
    // These two are written ahead of the prompt that they belong to, so a cut would not remove them.
    if (!record.type || record.type === "queue-operation" || leftOut.has(textOf(record.promptUuid))) continue;
    if (line.start < (cut.before?.start ?? cut.size)) belongings.follow(record);
    const text = JSON.stringify(record.slug ? { ...record, slug: planName } : record);
    // The model learns its plan's path from an attachment. Its own messages are signed, and must not change.
    const namesPlan = record.type === "attachment" && belongings.planName;
    yield Buffer.from(`${namesPlan ? text.replaceAll(`${belongings.planName}.md`, `${planName}.md`) : text}\n`);
  }
}
