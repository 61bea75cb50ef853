import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { TranscriptGone } from "../../agent.ts";
import { type Fields, fieldsOf, textOf } from "../../fields.ts";
import { type Line, linesOf, recordOf } from "../../lines.ts";
import { readSettings } from "../settings.ts";
import { blocksOf } from "./entries.ts";

/** A sidechain is a subagent's records: a file of its own, or the lines at `starts` in the session's file. */
type Sidechain = { file: string; starts?: Set<number>; from?: number; to?: number };

const SUBAGENT_TOOLS = ["Task", "Agent"];

/**
 * Finds the records of each subagent, by the call that started it. Claude Code has kept them in four ways:
 * - 1.0: in the session's own file, where only the prompt ties them to the call.
 * - 2.0: in `agent-ID.jsonl` beside the session's file. The call's result has the id.
 * - Early 2.1: in `SESSION/subagents/agent-ID.jsonl`.
 * - Since then: there too, beside a note that names the call.
 */
export class Sidechains {
  readonly #file: string;
  /** The key is the id of a record that an inline sidechain has. */
  readonly #inline = new Map<unknown, Sidechain>();
  /** These calls have no sidechain yet. The key is their prompt. */
  readonly #unmatched = new Map<string, string[]>();
  readonly #byCall = new Map<unknown, Sidechain>();
  readonly #agentIds = new Map<unknown, string>();
  readonly #readFiles = new Set<string>();
  #hasListed = false;

  constructor(file: string) {
    this.#file = file;
  }

  /** Takes each record of the session's file, in order, before any sidechain is read. */
  survey(record: Fields, line: Line): void {
    if (record.isSidechain) {
      this.#addInline(record, line);
      return;
    }
    const agentId = textOf(fieldsOf(record.toolUseResult).agentId);
    for (const { type, id, name, input, tool_use_id: call } of blocksOf(record)) {
      if (type === "tool_result" && /^[\w-]+$/.test(agentId)) this.#agentIds.set(call, agentId);
      if (type !== "tool_use" || !SUBAGENT_TOOLS.includes(textOf(name))) continue;
      const prompt = textOf(fieldsOf(input).prompt);
      const calls = this.#unmatched.get(prompt) ?? [];
      calls.push(textOf(id));
      this.#unmatched.set(prompt, calls);
    }
  }

  /** Yields the lines of the subagent that a call started. A second call to the same subagent gets none. */
  async *linesOf(call: string): AsyncGenerator<Line> {
    if (!this.#hasListed) await this.#listFiles();
    const found = this.#byCall.get(call);
    const name = this.#agentIds.has(call) && `agent-${this.#agentIds.get(call)}.jsonl`;
    const folders = [subagentFolder(this.#file), dirname(this.#file)];
    const candidates: Sidechain[] = found ? [found] : name ? folders.map((each) => ({ file: join(each, name) })) : [];
    this.#byCall.delete(call);
    for (const { file, starts, from, to } of candidates) {
      if (!starts && this.#readFiles.has(file)) return;
      try {
        this.#readFiles.add(file);
        for await (const line of linesOf(file, from, to)) if (starts?.has(line.start) ?? true) yield line;
        return;
      } catch (error) {
        // The call's own row still holds the subagent's report.
        if (!(error instanceof TranscriptGone)) throw error;
      }
    }
  }

  #addInline(record: Fields, { start, bytes }: Line): void {
    const known = this.#inline.get(record.parentUuid);
    const sidechain = known ?? { file: this.#file, starts: new Set<number>(), from: start };
    if (!known) this.#byCall.set(this.#unmatched.get(promptOf(record))?.shift(), sidechain);
    sidechain.starts?.add(start);
    sidechain.to = start + bytes.length;
    this.#inline.set(textOf(record.uuid), sidechain);
  }

  async #listFiles(): Promise<void> {
    this.#hasListed = true;
    const noted = await subagentFiles(this.#file);
    for (const [call, file] of noted) this.#byCall.set(call, { file });

    // A call that was cut short has no result, so with no note only its prompt can identify its subagent.
    const folder = subagentFolder(this.#file);
    const named = [...this.#agentIds.values()].map((id) => join(folder, `agent-${id}.jsonl`));
    const taken = new Set([...noted.values(), ...named]);
    const isOpen = (call: string) => !this.#byCall.has(call) && !this.#agentIds.has(call);
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const file = join(folder, entry.name);
      if (!entry.isFile() || !file.endsWith(".jsonl") || taken.has(file)) continue;
      for await (const line of linesOf(file)) {
        this.#byCall.set(this.#unmatched.get(promptOf(recordOf(line)))?.find(isOpen), { file });
        break;
      }
    }
  }
}

/** Returns the subagents' files that have a note, by the call that started each. */
export async function subagentFiles(transcript: string): Promise<Map<unknown, string>> {
  const folder = subagentFolder(transcript);
  const files = new Map<unknown, string>();
  for (const name of await readdir(folder).catch(() => [])) {
    if (!name.endsWith(".meta.json")) continue;
    const note = join(folder, name);
    const { toolUseId } = await readSettings(note);
    if (toolUseId) files.set(toolUseId, note.replace(/meta\.json$/, "jsonl"));
  }
  return files;
}

function subagentFolder(transcript: string): string {
  return join(transcript.replace(/\.jsonl$/, ""), "subagents");
}

function promptOf(record: Fields): string {
  return textOf(blocksOf(record).at(-1)?.text);
}
