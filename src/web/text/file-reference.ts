import { isOutside, within } from "./paths.ts";

/** The path is relative to the chat's folder. `line` and `lastLine` count from 1. */
export type FileReference = { path: string; line?: number; lastLine?: number };

/** Matches `:2`, `:2:7`, `:2-9`, `#L2`, `#L2C7` and `#L2-L9` at the end of a path. */
const LINES = /(?::|#L)(\d+)(?:[:C]\d+)?(?:[-–]L?(\d+)(?:C\d+)?)?$/;
const PATH = /^(?:[a-z]:)?[\p{L}\p{N}_.@+$()[\]/\\-]+$/iu;
const EXTENSION = /\.[a-z][a-z\d]{0,9}$|(?:^|\/)(?:Make|Docker)file$/i;
const HOST = /^[^/]+\.(?:com|org|net|io|dev|app|ai|local|internal)(?:\/|$)/i;

/** Says whether a word surely names a file. `Math.max`, `and/or` and `example.com:80` do not. */
export function looksLikeFile(word: string): boolean {
  const path = word.replace(LINES, "");
  return PATH.test(path) && EXTENSION.test(path) && !HOST.test(path) && (path !== word || path.includes("/"));
}

/** Reads the address of a link as a place in `cwd`. It gives nothing for an address that leads elsewhere. */
export function parseFileReference(address: string, cwd: string): FileReference | undefined {
  const [, line, lastLine] = LINES.exec(address) ?? [];
  const written = decode(address.replace(LINES, "").replace(/^file:\/\/|#.*/g, ""));
  if (!written || /^(?:[a-z][a-z\d+.-]+:|~)/i.test(written) || isOutside(cwd, written)) return undefined;
  const names: string[] = [];
  for (const name of within(cwd, written).split(/[\\/]/)) {
    if (name === ".." && !names.pop()) return undefined;
    if (!["", ".", ".."].includes(name)) names.push(name);
  }
  return { path: names.join("/"), line: Number(line) || undefined, lastLine: Number(lastLine) || undefined };
}

function decode(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}
