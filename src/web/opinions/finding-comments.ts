import type { Finding } from "../../protocol/opinion.ts";
import { anchorOf, fileLines, withNeighbours } from "../changes/lines.ts";
import type { Anchor } from "../review/comments.ts";

/** Returns the path as a comment has it, which is from the chat's folder. */
export function findingPath({ path = "" }: Finding, cwd: string): string {
  return path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path.replace(/^(\.\/)+/, "");
}

/** Places a finding in the file's `text`. Models miscount, so the line that it quotes outranks its number. */
export function findingAnchor(path: string, { line, code = "" }: Finding, text = ""): Omit<Anchor, "key"> {
  const wanted = code.trim().split("\n", 1)[0]?.trim();
  const distance = (number = 0) => Math.abs(number - (line ?? 0));
  const [found] = withNeighbours(fileLines(text))
    .filter((each) => (wanted ? each.text.includes(wanted) : each.number === line))
    .sort((a, b) => distance(a.number) - distance(b.number));
  if (found) return anchorOf(path, found);
  if (path && line) return anchorOf(path, { kind: "same", number: line, text: code });
  return { place: path || "The branch as a whole", quote: code, order: [path, 0] };
}
