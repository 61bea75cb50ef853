export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, timedOut: 4 } as const;

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Style = keyof typeof STYLES;

/** Pieces of one line. A style is data until it is printed, so no string can bring escape codes of its own. */
export type Text = string | { style: Style; text: string } | Text[];

/** `false` and `undefined` leave no line. */
export type Lines = (Text | false | undefined)[];

/** What a terminal would obey rather than show: control characters but tab and newline, and changes of direction. */
const UNSAFE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

let json = false;

export function setJsonOutput(wanted: boolean): void {
  json = wanted;
}

export function isJsonOutput(): boolean {
  return json;
}

export function styled(style: Style, text: string): Text {
  return { style, text };
}

/** Spells out unsafe characters instead of dropping them, so that a person sees all of what they approve. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A command's result: `value` under `--json`, and otherwise the lines for a person. */
export function print(value: unknown, describe: () => Lines): void {
  if (json) printJson(value);
  else printLines(describe());
}

/** The escapes that `harmless` writes are JSON's own, so the value is unchanged. */
export function printJson(value: unknown): void {
  process.stdout.write(`${harmless(JSON.stringify(value))}\n`);
}

export function printLines(lines: Lines): void {
  write(lines.map((line) => (line === false || line === undefined ? "" : [line, "\n"])));
}

export function hasColours(): boolean {
  return process.stdout.isTTY && process.stdout.hasColors();
}

export function write(text: Text): void {
  process.stdout.write(hasColours() ? coloured(text) : harmless(plain(text)));
}

/** Waits until all that was written has been taken. It gives false if the reader, such as `head`, has gone. */
export function isOutputRead(): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write("", (error) => resolve(!error)));
}

export function warn(message: string): void {
  process.stderr.write(`${harmless(message)}\n`);
}

function plain(text: Text): string {
  if (typeof text === "string") return text;
  if (!Array.isArray(text)) return text.text;
  let joined = "";
  for (const piece of text) joined += plain(piece);
  return joined;
}

function coloured(text: Text): string {
  if (typeof text === "string") return harmless(text);
  if (Array.isArray(text)) return text.map(coloured).join("");
  return `\x1b[${STYLES[text.style]}m${harmless(text.text)}\x1b[0m`;
}
