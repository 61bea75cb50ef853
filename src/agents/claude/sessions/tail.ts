import { stat } from "node:fs/promises";
import type { DatedItem } from "../../../protocol/item.ts";
import type { Environment, SessionRef } from "../../agent.ts";
import { textOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import type { TranscriptTail } from "../../terminal.ts";
import { requireTranscript } from "./files.ts";
import { offsetAfter } from "./reading.ts";
import { Rows } from "./rows.ts";
import { subagentFiles } from "./subagents.ts";

/** Follows a transcript while a terminal writes it. */
export function followTranscript(env: Environment, session: SessionRef, cursor: string | null): TranscriptTail {
  let main: Speaker | undefined;
  /** The key is the call that started the subagent. One whose file has not appeared yet has no speaker. */
  const subagents = new Map<string, Speaker | undefined>();

  async function* noting(speaker: Speaker, ended: string[]) {
    for await (const item of speaker.read()) {
      if (item !== "jumped" || speaker === main) yield item;
      if (item === "jumped" || item.kind !== "tool" || item.category !== "subagent") continue;
      if (item.status !== "running") ended.push(item.id);
      else subagents.set(item.id, subagents.get(item.id));
    }
  }

  return {
    title: () => main?.title,
    async *read() {
      // A transcript moves when its session enters a worktree.
      if (!(await main?.isIntact())) {
        const { file } = await requireTranscript(env, session);
        main = new Speaker(file, new Rows(session.cwd), await offsetAfter(file, cursor));
      }
      if (!main) return;
      const ended: string[] = [];
      yield* noting(main, ended);
      for (const [call, known] of subagents) {
        const file = known ? undefined : (await subagentFiles(main.file)).get(call);
        const speaker = file ? new Speaker(file, new Rows(session.cwd, call), 0) : known;
        subagents.set(call, speaker);
        if (speaker) yield* noting(speaker, ended);
      }
      for (const call of ended) subagents.delete(call);
    },
  };
}

/** Follows one file: the main agent's, or a subagent's. */
class Speaker {
  readonly file: string;
  title: string | undefined;
  readonly #rows: Rows;
  #offset: number;
  #lastUuid: string | undefined;
  #hasSpoken = false;

  constructor(file: string, rows: Rows, offset: number) {
    this.file = file;
    this.#rows = rows;
    this.#offset = offset;
  }

  async isIntact(): Promise<boolean> {
    return (await this.#size()) >= this.#offset;
  }

  async *read(): AsyncGenerator<DatedItem | "jumped"> {
    const size = await this.#size();
    for await (const line of linesOf(this.file, this.#offset, size)) {
      const end = line.start + line.bytes.length + 1;
      // The rest of this line is still being written.
      if (end > size) return;
      this.#offset = end;
      const record = recordOf(line);
      this.title = textOf(record.aiTitle) || this.title;
      if (!record.uuid) continue;
      const items = this.#rows.from(record);
      const isPrompt = items.some(({ kind }) => kind === "user");
      if (this.#hasSpoken ? isPrompt && record.parentUuid !== this.#lastUuid : items.length) yield "jumped";
      this.#hasSpoken ||= items.length > 0;
      this.#lastUuid = textOf(record.uuid);
      yield* items;
    }
  }

  async #size(): Promise<number> {
    return (await stat(this.file).catch(() => undefined))?.size ?? -1;
  }
}
