import type { Database } from "./database.ts";

/** A word that is in more trigrams than this is common enough to be found by reading. */
const MOST_TRIGRAMS = 1_000;
const LAST = "\u{10FFFF}";
/** In the index, these ideographs and syllables are followed only by padding. There are too many to visit. */
const PADDED = [
  ["\u4E00", "\u9FFF"],
  ["\uAC00", "\uD7A3"],
] as const;

/** Lists trigrams such that each item with a word of one or two characters has one of them, unless they are too many. */
export function trigramsHolding(db: Database, word: string): string[] | undefined {
  db.run("CREATE VIRTUAL TABLE IF NOT EXISTS temp.trigrams USING fts5vocab (main, search, instance)");
  const firstFrom = (from: string, to: string) =>
    db.get<{ term: string }>("SELECT term FROM trigrams WHERE term >= ? AND term <= ? LIMIT 1", from, to)?.term;
  // The index holds small letters, and has one form of those that have two, such as sigma.
  const characters = [...word];
  const forms = characters.reduce(
    (starts, each) => starts.flatMap((start) => smallForms(each).map((form) => start + form)),
    [""],
  );

  const found: string[] = [];
  for (const form of forms) {
    for (let term = firstFrom(form, form + LAST); term; term = firstFrom(`${term}\x01`, form + LAST)) {
      if (found.push(term) > MOST_TRIGRAMS) return undefined;
    }
  }
  if (characters.length > 1) return found;
  // A text's last character begins no trigram. It is between some other one and the closing space.
  for (let term = firstFrom(" ", LAST); term; ) {
    const [first = ""] = term;
    for (const form of forms) {
      const last = `${first}${form} `;
      if (firstFrom(last, last)) found.push(last);
    }
    term = firstFrom((PADDED.find(([from, to]) => first >= from && first <= to)?.[1] ?? first) + LAST, LAST);
  }
  return found;
}

function smallForms(character: string): string[] {
  const forms = new Set([character, character.toLowerCase(), character.toUpperCase().toLowerCase()]);
  return [...forms].filter((form) => [...form].length === 1);
}
