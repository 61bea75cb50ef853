import { shellQuote } from "../core/shell-quote.ts";

/** A model or a server wrote a tool's input or result, so no field can be relied on. */
export type Fields = Record<string, unknown>;

const LINE_CHARS = 200;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** Returns no fields for text that is not JSON, such as a partial line or a wrapper script's output. */
export function parseFields(json: string): Fields {
  try {
    return fieldsOf(JSON.parse(json));
  } catch {
    return {};
  }
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function oneLine(text: string): string {
  const [start = ""] = /\S[\s\S]{0,200}/u.exec(text) ?? [];
  const characters = [...start];
  const line = characters.slice(0, LINE_CHARS).join("").replace(/\s+/g, " ").trim();
  return characters.length > LINE_CHARS ? `${line}…` : line;
}

/** Joins a command's words as a shell would need them. */
export function commandLineOf(words: unknown[]): string {
  const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellQuote(word));
  return words.map((word) => quoted(String(word))).join(" ");
}
