import { wholeCharacters } from "../core/whole-characters.ts";
import type { SearchHit } from "../protocol/chat.ts";
import type { ItemBody } from "../protocol/item.ts";
import type { Database } from "./database.ts";
import { flatten, indexed, searchableText } from "./search-text.ts";
import { trigramsHolding } from "./search-trigrams.ts";

const SNIPPET_CHARS = 60;
const BATCH = 50;
/** The first pass may read this much of items that turn out not to match. Fetching an item counts as `ROW_CHARS` more. */
const MOST_READ_CHARS = 1_000_000;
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
    const hits = new Map([...this.#findIndexed(words, patterns, limit), ...this.#findWaiting(patterns)]);
    const newestFirst = [...hits].sort(([a], [b]) => b - a);
    return newestFirst.slice(0, limit).map(([, hit]) => hit);
  }

  /** Reads the items that are not indexed yet, so that a search needs no write and works on a full disk. */
  #findWaiting(patterns: RegExp[]): Hits {
    const rows = this.#db.all<HitRow>(
      `SELECT ${HIT_COLUMNS} FROM unindexed CROSS JOIN items USING (row) CROSS JOIN chats ON chats.id = chat
       WHERE abandoned = ''`,
    );
    const hits: Hits = new Map();
    for (const row of rows) {
      const hit = toHit(row, patterns);
      if (hit) hits.set(row.row, hit);
    }
    return hits;
  }

  #findIndexed(words: string[], patterns: RegExp[], limit: number): Hits {
    const long = words.filter(isLong).map(phrase);
    const hits: Hits = new Map();
    let before = Number.MAX_SAFE_INTEGER;
    /** Reads on through the items that the terms lead to. Returns whether the search is complete. */
    const read = (terms: string[], mostChars: number): boolean => {
      for (let chars = 0; chars < mostChars; ) {
        const rows = this.#candidates(terms, before);
        for (const row of rows) {
          const hit = toHit(row, patterns);
          if (hit && hits.set(row.row, hit).size === limit) return true;
          if (!hit) chars += row.body.length + ROW_CHARS;
          before = row.row;
        }
        if (rows.length < BATCH) return true;
      }
      return false;
    };
    // A common short word is found soonest by reading. A rare one is in few trigrams, which lead to the rest of its items.
    if (read(long, MOST_READ_CHARS)) return hits;
    const short = words.filter((word) => !isLong(word)).map((word) => trigramsHolding(this.#db, word));
    if (short.some((trigrams) => trigrams?.length === 0)) return hits;
    const anyOf = short.flatMap((trigrams) => (trigrams ? `(${trigrams.map(quoted).join(" OR ")})` : []));
    read([...long, ...anyOf], Number.POSITIVE_INFINITY);
    return hits;
  }

  #candidates(terms: string[], before: number): HitRow[] {
    if (!terms.length) {
      return this.#db.all<HitRow>(
        `SELECT ${HIT_COLUMNS} FROM items CROSS JOIN chats ON chats.id = chat
         WHERE row < CAST(? AS INTEGER) AND abandoned = '' ORDER BY row DESC LIMIT ?`,
        ...[before, BATCH],
      );
    }
    return this.#db.all<HitRow>(
      `SELECT ${HIT_COLUMNS}
       FROM search CROSS JOIN items ON row = search.rowid CROSS JOIN chats ON chats.id = chat
       WHERE search MATCH ? AND search.rowid < CAST(? AS INTEGER) AND abandoned = '' ORDER BY search.rowid DESC LIMIT ?`,
      ...[terms.join(" AND "), before, BATCH],
    );
  }
}

function toHit({ chat, title, position, at, body }: HitRow, patterns: RegExp[]): SearchHit | undefined {
  const item: ItemBody = JSON.parse(body);
  const text = searchableText(item);
  const matches = patterns.map((pattern) => pattern.exec(text));
  const [first] = matches;
  if (!first || matches.includes(null)) return undefined;
  const end = first.index + first[0].length;
  const leading = wholeCharacters(text.slice(Math.max(0, first.index - SNIPPET_CHARS), first.index));
  const snippet: SearchHit["snippet"] = [leading, first[0], wholeCharacters(text.slice(end, end + SNIPPET_CHARS * 2))];
  return { chat, title: JSON.parse(title), item: item.id, kind: item.kind, position, at, snippet };
}

function phrase(word: string): string {
  return quoted(indexed(word));
}

function quoted(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

/** Matches the word in any case. */
function patternOf(word: string): RegExp {
  return new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
}

function isLong(word: string): boolean {
  return [...indexed(word)].length >= 3;
}
