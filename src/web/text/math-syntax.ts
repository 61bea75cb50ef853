import type { gfmFromMarkdown } from "mdast-util-gfm";
import type { Construct, Extension, State } from "micromark-util-types";
import { FENCE } from "./blocks.ts";

declare module "micromark-util-types" {
  interface TokenTypeMap {
    math: "math";
  }
}

const MOST_INLINE_CHARS = 1_000;
const CLOSERS: Record<string, string> = { $: "$", $$: "$$", "\\(": "\\)", "\\[": "\\]" };

/** Tells maths between single dollars from prices and shell variables, by what is inside and on either side. */
function isMath(before: string, tex: string, after: string): boolean {
  return !/[\w$]/.test(before) && !/[\w${(]/.test(after) && !/^\s|\s$|^[\d.,]+[kM]?,? \(?[a-z]{2}/.test(tex);
}

function split(source: string): { opener: string; rest: string } {
  const opener = /^(?:\$\$?|\\\()/.exec(source)?.[0] ?? "";
  return { opener, rest: source.slice(opener.length) };
}

const inlineMath: Construct = {
  tokenize(effects, ok, nok) {
    const before = characterOf(this.previous);
    let source = "";
    const read: State = (code) => {
      const { opener, rest } = split(source);
      const closer = CLOSERS[opener];
      if (closer && rest.length > closer.length && rest.endsWith(closer) && rest.at(-closer.length - 1) !== "\\") {
        if (opener === "$" && !isMath(before, rest.slice(0, -1), characterOf(code))) return nok(code);
        effects.exit("math");
        return ok(code);
      }
      // The parser gives the end of a line as a code below -2.
      const isCut = code === null || code < -2 || characterOf(code) === "`" || source.length > MOST_INLINE_CHARS;
      if (isCut || (source.length > 1 && !closer)) return nok(code);
      if (!source) effects.enter("math");
      source += characterOf(code);
      effects.consume(code);
      return read;
    };
    return read;
  },
};

function characterOf(code: number | null): string {
  return code && code > 0 ? String.fromCharCode(code) : " ";
}

/** Reads `$x$`, `$$x$$` and `\(x\)` within a line, before Markdown takes their marks for its own. */
export const mathSyntax: Extension = { text: { ["$".charCodeAt(0)]: inlineMath, ["\\".charCodeAt(0)]: inlineMath } };

/** Makes each a `code` element, with the TeX in `data-math` and the text as it was written inside. */
export const mathNodes: ReturnType<typeof gfmFromMarkdown>[number] = {
  enter: {
    math(token) {
      const value = this.sliceSerialize(token);
      const { opener, rest } = split(value);
      const hProperties = { dataMath: rest.slice(0, -opener.length) };
      this.enter({ type: "inlineCode", value, data: { hProperties } }, token);
    },
  },
  exit: {
    math(token) {
      this.exit(token);
    },
  },
};

/** Rewrites `$$…$$` and `\[…\]` on lines of their own as `math` fences, since such lines may look like lists or headings. */
export function fenceMath(markdown: string): string {
  if (!/\$\$|\\\[/.test(markdown)) return markdown;
  const lines: string[] = [];
  let fence = "";
  let open: { at: number; indent: string; opener: string } | undefined;
  for (const line of markdown.split("\n")) {
    lines.push(line);
    const [, marks = "", rest = ""] = FENCE.exec(line) ?? [];
    if (fence || marks || !line.trim()) {
      if (!fence) fence = marks;
      else if (marks.startsWith(fence) && !rest.trim()) fence = "";
      open = undefined;
      continue;
    }
    const [, indent = "", opener] = /^( {0,3})(\$\$|\\\[)/.exec(line) ?? [];
    if (!open && opener) open = { at: lines.length - 1, indent, opener };
    if (!open) continue;
    const closer = CLOSERS[open.opener] ?? "";
    const unread = (open.at === lines.length - 1 ? line.slice(indent.length + 2) : line).trimEnd();
    if (!unread.includes(closer)) continue;
    if (unread.indexOf(closer) === unread.length - 2) {
      const tex = lines.splice(open.at).join("\n").trim().slice(2, -2).trim();
      lines.push(`${open.indent}~~~math`, open.indent + tex, `${open.indent}~~~`);
    }
    open = undefined;
  }
  return lines.join("\n");
}
