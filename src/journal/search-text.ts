import { type ItemBody, onlyUpdatesTodos } from "../protocol/item.ts";

/** These scripts put no spaces between words, and their words are often shorter than a trigram. */
const DENSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

export function searchableText(item: ItemBody): string {
  return flatten(searchableParts(item).filter(Boolean).join(" "));
}

export function searchableParts(item: ItemBody): (string | undefined)[] {
  switch (item.kind) {
    case "tool":
      if (onlyUpdatesTodos(item)) return [];
      return [item.command ?? item.text, item.input, item.output, ...(item.diffs ?? []).map((diff) => diff.patch)];
    case "request":
      // A permission repeats its tool call.
      if (item.request.kind === "permission") return [];
      return item.request.kind === "plan"
        ? [item.request.plan]
        : item.request.questions.map(({ question }) => question);
    case "notice":
      return item.topic === "error" ? [item.text] : [];
    default:
      return [item.text];
  }
}

/** Replaces each run of white space or control characters with one space, and normalises accents. */
export function flatten(text: string): string {
  // Skipping single spaces makes this several times faster.
  return text.normalize().replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, " ");
}

/** Each dense character becomes a trigram of its own. */
export function indexed(text: string): string {
  return text.replace(DENSE, "$&\uE000\uE000");
}
