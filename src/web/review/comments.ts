import { quoteText } from "../../core/quote-text.ts";

/** What a comment is about. `key` tells it from others, `place` names it to the agent, and `order` sorts the message. */
export type Anchor = {
  key: string;
  place: string;
  quote: string;
  order: [group: string, line: number];
  /** The lines before and after a line of code. */
  neighbours?: string[];
};

/** A comment that is `from` a reviewer is one of its findings. */
export type Comment = Anchor & { text: string; from?: { chat: string; name: string } };

const QUOTE_LINES = 6;
const QUOTE_CHARS = 600;

/** Returns the comments that say something, in reading order. */
export function written(comments: Comment[]): Comment[] {
  return comments
    .filter(({ text }) => text.trim())
    .sort(({ order: a }, { order: b }) => a[0].localeCompare(b[0]) || a[1] - b[1]);
}

/** One message for the agent: what is said of the whole, then each comment under what it quotes. */
export function commentsMessage(opening: string, comments: Comment[], general = ""): string {
  const parts = written(comments).map(({ place, quote, text, from }) =>
    from
      ? `A reviewer, ${from.name}, found this:\n${quoteText(`${place}\n${quote && `${quoted(quote)}\n`}\n${text.trim()}`)}`
      : `${place}:\n${quoted(quote)}\n\n${text.trim()}`,
  );
  return [parts.length ? opening : "", general.trim(), ...parts].filter(Boolean).join("\n\n");
}

/** A draft may be from another version of the app, or cut short. */
export function parseComments(draft: string): Comment[] {
  try {
    return JSON.parse(draft).filter(
      ({ key, place, quote, text, order }: Comment) =>
        [key, place, quote, text, order[0]].every((field) => typeof field === "string") && order.length === 2,
    );
  } catch {
    return [];
  }
}

function quoted(quote: string): string {
  const whole = quote.trimEnd().replaceAll("\r\n", "\n");
  const start = [...whole.slice(0, QUOTE_CHARS * 2)].slice(0, QUOTE_CHARS).join("");
  const shown = start.split("\n").slice(0, QUOTE_LINES).join("\n");
  return (shown === whole ? shown : `${shown}…`).replace(/^/gm, "> ");
}
