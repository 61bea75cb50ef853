import type { SearchHit } from "../protocol/chat.ts";
import type { ItemBody } from "../protocol/item.ts";
import type { Database } from "./database.ts";
import { flatten, indexed, searchableText } from "./search-text.ts";

const SNIPPET_CHARS = 60;
const BATCH = 50;
/** One pass may read this much of items that turn out not to match. Fetching an item counts as `ROW_CHARS` more. */
const MOST_READ_CHARS = 3_000_000;
const ROW_CHARS = 2_000;

const HIT_COLUMNS = "row, chat, state -> 'title' AS title, position, at, body";

type HitRow = { row: number; chat: string; title: string; position: number; at: number; body: string };
/** The keys are the items' rows. */
type Hits = Map<number, SearchHit>;

/** Finds any fragment of text, through a trigram index that holds no copy of it. */
export class Search {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  find(query: string, limit: number): SearchHit[] {
    const words = flatten(query).trim().split(" ");
    if (!words[0]) return [];
    const patterns = words.map((word) => patternOf(word));
    const hits = new Map([...this.#findIndexed(words, patterns, limit), ...this.#findWaiting(words, patterns)]);
    const newestFirst = [...hits].sort(([a], [b]) => b - a);
    return newestFirst.slice(0, limit).map(([, hit]) => hit);
  }

  /** Reads the items that are not indexed yet, so that a search needs no write and works on a full disk. */
  #findWaiting(words: string[], patterns: RegExp[]): Hits {
    const rows = this.#db.all<HitRow>(
      `SELECT ${HIT_COLUMNS} FROM unindexed CROSS JOIN items USING (row) CROSS JOIN chats ON chats.id = chat
       WHERE abandoned = ''`,
    );
    const edges = words.some(isLong) ? [] : words.map((word) => patternOf(...atWordBoundary(word)));
    const hits: Hits = new Map();
    for (const row of rows) {
      const hit = toHit(row, patterns, edges);
      if (hit) hits.set(row.row, hit);
    }
    return hits;
  }

  #findIndexed(words: string[], patterns: RegExp[], limit: number): Hits {
    const long = words.filter(isLong);
    const short = words.filter((word) => !long.includes(word));
    const atEdges = [...long.map(phrase), ...short.map(shortWord)].join(" AND ");
    // A short word may lie anywhere in an item that the long ones lead to. Where those are too many to read, the index
    // has to find it as it does a short word alone.
    const passes = long.length && short.length ? [long.map(phrase).join(" AND "), atEdges] : [atEdges];

    const hits: Hits = new Map();
    let before = Number.MAX_SAFE_INTEGER;
    for (const match of passes) {
      for (let chars = 0; chars < MOST_READ_CHARS; ) {
        const rows = this.#db.all<HitRow>(
          `SELECT ${HIT_COLUMNS}
           FROM search CROSS JOIN items ON row = search.rowid CROSS JOIN chats ON chats.id = chat
           WHERE search MATCH ? AND search.rowid < CAST(? AS INTEGER) AND abandoned = '' ORDER BY search.rowid DESC LIMIT ?`,
          ...[match, before, BATCH],
        );
        for (const row of rows) {
          const hit = toHit(row, patterns);
          if (hit && hits.set(row.row, hit).size === limit) return hits;
          if (!hit) chars += row.body.length + ROW_CHARS;
          before = row.row;
        }
        if (rows.length < BATCH) return hits;
      }
    }
    return hits;
  }
}

function toHit(
  { chat, title, position, at, body }: HitRow,
  patterns: RegExp[],
  edges: RegExp[] = [],
): SearchHit | undefined {
  const item: ItemBody = JSON.parse(body);
  const text = searchableText(item);
  const matches = patterns.map((pattern) => pattern.exec(text));
  const [first] = matches;
  if (!first || matches.includes(null) || !edges.every((edge) => edge.test(` ${text} `))) return undefined;
  const end = first.index + first[0].length;
  // With the u flag, this matches only the halves of a surrogate pair that the cut has split.
  const whole = (part: string) => part.replace(/\p{Surrogate}/gu, "");
  const leading = whole(text.slice(Math.max(0, first.index - SNIPPET_CHARS), first.index));
  const snippet: SearchHit["snippet"] = [leading, first[0], whole(text.slice(end, end + SNIPPET_CHARS * 2))];
  return { chat, title: JSON.parse(title), item: item.id, kind: item.kind, position, at, snippet };
}

function phrase(text: string): string {
  return `"${indexed(text).replaceAll('"', '""')}"`;
}

/** Matches any of the texts, in any case. */
function patternOf(...texts: string[]): RegExp {
  return new RegExp(texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "iu");
}

function isLong(word: string): boolean {
  return [...indexed(word)].length >= 3;
}

function shortWord(word: string): string {
  return `(${atWordBoundary(word).map(phrase).join(" OR ")})`;
}

/** A word that is too short for a trigram is matched at the start or end of a word. */
function atWordBoundary(word: string): string[] {
  if ([...word].length === 1) return [` ${word} `];
  return [..." (\"'`./"].flatMap((edge) => [edge + word, word + edge]);
}
