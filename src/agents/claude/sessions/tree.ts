import { type Fields, fieldsOf, textOf } from "../../fields.ts";
import { type Entry, entryOf } from "./entries.ts";

/** A record's place in the conversation, without its content. `start` is its offset in the file. */
export type Node = {
  uuid: string;
  start: number;
  parent: Node | undefined;
  kind: Entry["kind"];
  /** A command's name, or the id of the model's message that a reply is part of. */
  name: string;
};

/** The terminal UI writes this as the leaf just after the first prompt of a new branch, which stays live. */
const NO_RECORD = /^0{8}-/;

/** A transcript only grows: going back to an earlier prompt starts a new branch in the same file. */
export class Tree {
  /** The key is the id that each prompt was sent with. */
  readonly prompts = new Map<string, Node>();
  /** The conversation would go on from here. */
  leaf: Node | undefined;
  /** This is the last record in the file. */
  last: Node | undefined;
  /** When only a part of a transcript is read, this holds the parents that lie before that part. */
  readonly outsideParents = new Map<Node, unknown>();
  readonly #nodes = new Map<unknown, Node>();
  readonly #isWhole: boolean;

  /** In a whole transcript, a parent that is missing was on a damaged line, and the gap is bridged. */
  constructor(isWhole: boolean) {
    this.#isWhole = isWhole;
  }

  add(record: Fields, start: number): void {
    const isPinned = record.type === "last-prompt" && record.explicit && !NO_RECORD.test(textOf(record.leafUuid));
    if (isPinned) this.leaf = this.#nodes.get(record.leafUuid);
    const uuid = textOf(record.uuid);
    if (!uuid || record.parentUuid === undefined || record.isSidechain || this.#nodes.has(uuid)) return;

    const entry = entryOf(record);
    const parentId = record.parentUuid ?? record.logicalParentUuid;
    const isBridged = entry.kind === "compaction" || (parentId && this.#isWhole);
    const parent = this.#nodes.get(parentId) ?? (isBridged ? this.leaf : undefined);
    const name = entry.kind === "command" ? entry.text.split(/\s/, 1).join() : textOf(fieldsOf(record.message).id);
    const node = { uuid, start, parent, kind: entry.kind, name };
    this.#nodes.set(uuid, node);
    if (!parent) this.outsideParents.set(node, parentId);
    this.leaf = this.last = node;
    if (!("id" in entry)) return;
    const merged = Array.isArray(record.mergedSendUuids) ? record.mergedSendUuids : [];
    for (const id of [entry.id, ...merged]) this.prompts.set(id, node);
  }

  /** Returns the offsets of the records that have not been abandoned. */
  liveStarts(): Set<number> {
    const chain = [...lineage(this.leaf)];
    const starts = new Set(chain.map(({ start }) => start));
    const messages = new Set(chain.filter(({ kind }) => kind === "reply").map(({ name }) => name));
    // Calls that ran side by side hang off the chain, as do their results.
    for (const { kind, name, start } of this.#nodes.values()) {
      if (kind === "results" || (kind === "reply" && messages.has(name))) starts.add(start);
    }
    return starts;
  }
}

/** Yields a node, then all that came before it. */
export function* lineage(from: Node | undefined): Generator<Node> {
  for (let node = from; node; node = node.parent) yield node;
}
