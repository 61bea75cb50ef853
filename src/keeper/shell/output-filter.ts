// biome-ignore-all lint/suspicious/noControlCharactersInRegex: This file is about control characters.

/** A terminal answers ENQ, and takes each of the others as the start of a sequence. */
const LONE_CONTROLS = /[\x05\x80-\x9f]/g;
/** The last choice also matches an escape that begins nothing. */
const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x18\x1a\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~]|)/g;
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x18\x1a\x1b]*\x1b?|[ -/]*)$/;
const MAX_SEQUENCE_CHARS = 4_096;

const DRAWING = [
  /^\x1b\[[\d;:]*[@A-MPSTXZ`abd-hlmrsu]$/,
  /^\x1b\[(\?\d*[JK]|\d*[ "]q|!p)$/,
  /^\x1b([78=>DEHMcno]|[()*+][0-~]|#8)$/,
  // A link is only ever opened by a click.
  /^\x1b\]8;[ -~]*(\x07|\x1b\\)$/,
];
const MODE_CHANGE = /^\x1b\[\?([\d;]+)([hl])$/;
/** Those that make a terminal report by itself, on focus for instance, are left out. */
const MODES = new Set([1, 5, 6, 7, 9, 12, 25, 45, 47, 66, 1000, 1002, 1003, 1006, 1047, 1048, 1049, 2004, 2026]);

/**
 * Keeps only the text and the sequences that draw. The shell's own screen answers a program's queries, so no viewer may
 * see one, nor a write to the clipboard. A sequence is passed on whole, so a viewer can join between any two pieces.
 */
export class OutputFilter {
  #unfinished = "";

  pass(piece: string): string {
    const text = this.#unfinished + piece.replace(LONE_CONTROLS, "");
    const cut = UNFINISHED.exec(text)?.index ?? text.length;
    const rest = text.slice(cut);
    // What takes the place of an overlong sequence ends as that one would, and is then dropped.
    this.#unfinished = rest.length > MAX_SEQUENCE_CHARS ? `${rest.slice(0, 2)}>>${rest.slice(-1)}` : rest;
    return text.slice(0, cut).replace(SEQUENCE, drawingPart);
  }
}

function drawingPart(sequence: string): string {
  if (DRAWING.some((pattern) => pattern.test(sequence))) return sequence;
  const [, numbers = "", action] = MODE_CHANGE.exec(sequence) ?? [];
  const modes = numbers.split(";").filter((mode) => MODES.has(Number(mode)));
  return modes.length ? `\x1b[?${modes.join(";")}${action}` : "";
}
