import { wholeCharacters } from "./whole-characters.ts";

/**
 * Puts text that the person did not write into a prompt, in a fence that the text can't close. At signs are escaped,
 * because an agent would attach the file that `@path` names, even inside a fence.
 */
export function quoteText(text: string): string {
  const plain = wholeCharacters(text)
    .replace(/\r\n?/g, "\n")
    // Characters that do not show would tell the agent what the person never saw.
    .replace(/(?![\t\n])[\p{Cc}\p{Bidi_Control}\u{E0000}-\u{E007F}]/gu, "")
    .replaceAll("@", "\\@");
  const longest = (plain.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${plain}\n${fence}`;
}
