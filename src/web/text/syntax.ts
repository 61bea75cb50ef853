import type { Nodes, PhrasingContent, RootContent } from "mdast";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import type { Processor } from "unified";
import { looksLikeFile } from "./file-reference.ts";
import { mathNodes, mathSyntax } from "./math-syntax.ts";

/** Matches a line break, or a whole word that ends in a line number. */
const BREAK_OR_PLACE = /(\r?\n|(?<=^|[\s("'])[\p{L}\p{N}_.@/-]+:\d+(?:[-–:]\d+)?(?![\w/]))/u;

/**
 * Reads Markdown as agents write it: GitHub's, with maths, line breaks and names of files. It uses only the half of
 * `remark-gfm` that reads, since the half that writes would add 6 kB to the first load.
 */
export function agentSyntax(this: Processor): void {
  Object.assign(this.data(), {
    // "~5 to ~10" is a guess, and is not struck out.
    micromarkExtensions: [gfm({ singleTilde: false }), mathSyntax],
    fromMarkdownExtensions: [gfmFromMarkdown(), mathNodes, { transforms: [addBreaksAndLinks] }],
  });
}

function addBreaksAndLinks(parent: Nodes, inLink = false): void {
  if (!("children" in parent)) return;
  const isLinked = inLink || parent.type === "link" || parent.type === "linkReference";
  const linked = (node: PhrasingContent & { value: string }): PhrasingContent =>
    !isLinked && looksLikeFile(node.value) ? { type: "link", url: node.value, children: [node] } : node;
  const rewrite = (node: RootContent): RootContent | RootContent[] => {
    if (node.type === "html" && /^<br\s*\/?>$/i.test(node.value)) return { type: "break" };
    if (node.type === "inlineCode" && !node.data) return linked(node);
    if (node.type === "text") {
      return node.value.split(BREAK_OR_PLACE).map((value, index) => {
        if (index % 2 === 0) return { type: "text", value };
        return value.endsWith("\n") ? { type: "break" } : linked({ type: "text", value });
      });
    }
    addBreaksAndLinks(node, isLinked);
    return node;
  };
  Object.assign(parent, { children: parent.children.flatMap(rewrite) });
}
