import { stripVTControlCharacters } from "node:util";
import type { AgentEvent } from "../../../core/agent-event.ts";
import type { DatedItem, ItemBody } from "../../../protocol/item.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../../fields.ts";
import { Calls } from "../translate/calls.ts";
import { kindOfThinking, Prose } from "../translate/prose.ts";
import { wakeNotice } from "../translate/tasks.ts";
import { COMPACTED } from "../translate/translator.ts";
import { blocksOf, type Entry, entryOf, isFromSdk, tagged } from "./entries.ts";

/** Turns the records of one speaker, the main agent or a subagent, into the rows that they were live. */
export class Rows {
  readonly #cwd: string;
  readonly #parent: string | null;
  readonly #prose: Prose;
  /** This holds the plans and questions of unfinished calls. Live, they are shown by a request. */
  readonly #asked = new Map<string, string>();
  readonly #times = new Map<string, number>();
  #calls: Calls;
  #isSdk = false;
  #at = 0;
  #previous: ItemBody | undefined;
  /** `/compact` is recorded after the compaction that it caused. */
  #heldNotice: ItemBody | undefined;
  #isCompactOutputNext = false;

  constructor(cwd: string, parent: string | null = null) {
    this.#cwd = cwd;
    this.#parent = parent;
    this.#prose = new Prose(parent);
    this.#calls = new Calls(cwd, new Map());
  }

  /** A call's row comes as `running`, and again if its end is recorded. */
  from(record: Fields): DatedItem[] {
    this.#at = Date.parse(textOf(record.timestamp)) || this.#at;
    // No call outlives a move between Reins and a terminal.
    if (isFromSdk(record) !== this.#isSdk) this.#calls = new Calls(this.#cwd, new Map());
    this.#isSdk = isFromSdk(record);
    const entry = entryOf(record);
    const rows = this.#rows(record, entry);
    this.#previous = rows.at(-1) ?? this.#previous;
    return rows.map((row) => {
      const at = this.#times.get(row.id) ?? this.#at;
      if (row.kind === "tool" && row.status === "running") this.#times.set(row.id, at);
      else this.#times.delete(row.id);
      const hasImages = row.kind === "user" && entry.kind === "prompt" && entry.images.length > 0;
      return { ...row, at, ...(hasImages && { images: entry.images }) };
    });
  }

  #rows(record: Fields, entry: Entry): ItemBody[] {
    const id = textOf(record.uuid);
    if (entry.kind === "reply") return this.#reply(record);
    if (entry.kind === "results") return this.#results(record);
    if (entry.kind === "taskEnd") return this.#taskEnd(entry.text, record);
    if (this.#parent) return [];
    switch (entry.kind) {
      case "prompt":
      case "command": {
        const steered = entry.kind === "prompt" && entry.steered;
        const prompt: ItemBody = { id: entry.id, kind: "user", text: entry.text, ...(steered && { steered }) };
        const held = this.#heldNotice;
        this.#heldNotice = undefined;
        this.#isCompactOutputNext = held !== undefined && entry.text.startsWith("/compact");
        if (!held) return [prompt];
        return this.#isCompactOutputNext ? [prompt, ...this.#unmatched([held], prompt)] : [held, prompt];
      }
      case "output":
        if (this.#isCompactOutputNext) return [];
        return this.#unmatched(itemsOf(this.#prose.whole(id, "assistant", stripVTControlCharacters(entry.text))));
      case "compaction": {
        const notice: ItemBody = { id, kind: "notice", topic: "compaction", text: COMPACTED };
        if (fieldsOf(record.compactMetadata).trigger !== "manual") return this.#unmatched([notice]);
        this.#heldNotice = notice;
        return [];
      }
      default:
        return [];
    }
  }

  /**
   * This is for rows whose live id is not recorded. The row before them comes again, so that a timeline which knows that
   * one does not take these for new.
   */
  #unmatched(rows: ItemBody[], previous = this.#previous): ItemBody[] {
    return this.#isSdk && previous && rows.length ? [...rows, previous] : rows;
  }

  #reply(record: Fields): ItemBody[] {
    const { id, model } = fieldsOf(record.message);
    const blocks = blocksOf(record);
    if (record.isApiErrorMessage && !this.#parent) {
      const text = blocks.map((block) => textOf(block.text)).join("\n");
      return this.#unmatched([{ id: textOf(record.uuid), kind: "notice", topic: "error", text }]);
    }
    // A resume puts this filler after a prompt with no reply.
    if (model === "<synthetic>" && !record.isApiErrorMessage) return [];
    const messageId = textOf(id) || textOf(record.uuid);
    const thinking = kindOfThinking(record.thinkingDisplay);
    return blocks.flatMap((block) => {
      if (block.type === "text") return itemsOf(this.#prose.whole(messageId, "assistant", textOf(block.text)));
      if (block.type === "thinking") return itemsOf(this.#prose.whole(messageId, thinking, textOf(block.thinking)));
      return block.type === "tool_use" ? this.#call(textOf(block.id), textOf(block.name), fieldsOf(block.input)) : [];
    });
  }

  #call(id: string, tool: string, input: Fields): ItemBody[] {
    if (tool === "ExitPlanMode") this.#asked.set(id, textOf(input.plan));
    if (tool === "AskUserQuestion") this.#asked.set(id, listOf(input.questions).map(questionText).join("\n\n"));
    return itemsOf(this.#calls.begin(id, tool, input, this.#parent)).map((row) => this.#withAsked(row));
  }

  #results(record: Fields): ItemBody[] {
    const content = blocksOf(record);
    const ids = content.map((block) => textOf(block.tool_use_id));
    if (record.toolDenialKind === "user-rejected" && record.toolDenialBeforeRun) {
      for (const id of ids) this.#calls.markDenied(id);
    }
    const events = this.#calls.results({
      message: { content },
      tool_use_result: record.toolUseResult,
      tool_result_meta: ids.map((id) => ({ id, non_execution_kind: record.toolDenialKind })),
    });
    const answers = Object.values(fieldsOf(fieldsOf(record.toolUseResult).answers)).map((said) => `Answer: ${said}`);
    const rows = itemsOf(events).map((row) => this.#withAsked(row, answers.join("\n")));
    for (const id of ids) this.#asked.delete(id);
    return rows;
  }

  #taskEnd(text: string, record: Fields): ItemBody[] {
    const said = tagged("status", text);
    const status = said === "completed" || said === "failed" ? said : "stopped";
    const summary = tagged("result", text) || tagged("summary", text);
    const row = this.#calls.taskEnded({ tool_use_id: tagged("tool-use-id", text), status, summary });
    if (!row) return [];
    const beginsTurn = record.turnOrigin === "task_notification" && !this.#parent;
    return beginsTurn ? [wakeNotice(row, textOf(record.uuid)), row] : [row];
  }

  #withAsked(row: ItemBody, answers = ""): ItemBody {
    const asked = this.#asked.get(row.id);
    if (!asked || row.kind !== "tool") return row;
    return { ...row, output: `${asked}\n\n${answers || row.output || ""}`.trim() };
  }
}

function questionText({ question, options }: Fields): string {
  return [textOf(question), ...listOf(options).map(({ label }) => `- ${textOf(label)}`)].join("\n");
}

function itemsOf(events: AgentEvent[]): ItemBody[] {
  return events.flatMap((event) => (event.type === "item" ? [event.item] : []));
}
