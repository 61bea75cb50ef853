import { stripVTControlCharacters } from "node:util";
import { quoteText } from "../../core/quote-text.ts";

/** Quotes text that may hold a terminal's colours, such as a log, for a prompt. */
export function quote(text: string): string {
  return quoteText(stripVTControlCharacters(text));
}
