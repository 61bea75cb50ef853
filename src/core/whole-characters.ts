/** Drops the half of a character, such as an emoji, that a cut by length can leave. Strict JSON parsers refuse one. */
export function wholeCharacters(text: string): string {
  // With the u flag, this matches only a surrogate that has no partner.
  return text.replace(/\p{Surrogate}/gu, "");
}
