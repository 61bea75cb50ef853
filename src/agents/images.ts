import type { EmbeddedImages } from "../protocol/attachment.ts";
import { fieldsOf, listOf, textOf } from "./fields.ts";

/** Finds the images among content blocks, in the Anthropic API's shape or in that of MCP and ACP. */
export function imagesIn(blocks: unknown): EmbeddedImages {
  const images = listOf(blocks).flatMap((block) => {
    const { blob, mimeType } = fieldsOf(block.resource);
    if (textOf(mimeType).startsWith("image/")) return textOf(blob) || [];
    return (block.type === "image" && textOf(block.data ?? fieldsOf(block.source).data)) || [];
  });
  return images.length ? { images } : {};
}
