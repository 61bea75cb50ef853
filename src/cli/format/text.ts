import { shellQuote } from "../../core/shell-quote.ts";
import type { Diff } from "../../protocol/request.ts";
import { type Style, styled, type Text } from "../output.ts";

const DIFF_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

/** Returns enough of an id to name a chat, a prompt or a session in a command. */
export function shortId(id: string): string {
  return id.slice(0, 8);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

/** Quotes a word of a suggested command, so that it is safe to paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : shellQuote(text);
}

export function splitLines(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** Sets lines behind a bar, so that an agent's text can't pass for that of Reins. */
export function quoted(lines: Text[]): Text[] {
  return lines.map((line) => [styled("dim", "  │ "), line]);
}

export function diffLines({ path, patch, created }: Diff): Text[] {
  const lines = splitLines(patch).map((line) => {
    const style = DIFF_STYLES[line.charAt(0)];
    return style ? styled(style, line) : line;
  });
  return [styled("bold", oneLine(created ? `${path} (new)` : path)), ...lines];
}

export function age(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / 1440)}d`;
}
