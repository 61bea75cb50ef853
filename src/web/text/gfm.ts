import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import type { Processor } from "unified";

/** This is the half of `remark-gfm` that reads Markdown. The half that writes it would add 6 kB to the first load. */
export function readGfm(this: Processor): void {
  Object.assign(this.data(), { micromarkExtensions: [gfm()], fromMarkdownExtensions: [gfmFromMarkdown()] });
}
