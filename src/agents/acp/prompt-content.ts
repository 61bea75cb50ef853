import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import type { ContentBlock } from "@agentclientprotocol/sdk/unstable";
import type { Prompt } from "../agent.ts";

/** An agent sends images back in base64 when it replays the session, and they have to fit in one message. */
const IMAGE_BYTES = 21_000_000;
/** Attachments lie outside the chat's folder, where some agents refuse to read, so short texts go in the prompt. */
const TEXT_BYTES = 200_000;

export async function promptContent(prompt: Prompt, takesImages: boolean): Promise<ContentBlock[]> {
  const { text, context, note, attachments = [] } = prompt;
  const images: ContentBlock[] = [];
  const files: string[] = [];
  const room = { image: takesImages ? IMAGE_BYTES : 0, text: TEXT_BYTES };
  for (const { path, image, size } of attachments) {
    const kind = image ? "image" : "text";
    const bytes = size <= room[kind] ? await readFile(path).catch(() => undefined) : undefined;
    if (!bytes || (!image && (!isUtf8(bytes) || bytes.includes(0)))) {
      files.push(path);
      continue;
    }
    room[kind] -= size;
    if (image) images.push({ type: "image", mimeType: image, data: bytes.toString("base64") });
    files.push(image ? `${path} (shown)` : `${path} (shown):\n${bytes}`);
  }
  const listing = ["<attached-files>", "The user attached these. Read any not shown.", ...files, "</attached-files>"];
  return [
    ...textBlocks(
      context,
      note && `<reins-update>${note}</reins-update>`,
      text.trim() && text,
      files.length > 0 && listing.join("\n"),
    ),
    ...images,
  ];
}

/** Builds a message from Reins to the agent, followed by the person's own words. */
export function noteContent(note: string, words?: string): ContentBlock[] {
  return textBlocks(`<reins-note>${note}</reins-note>`, words);
}

function textBlocks(...texts: (string | false | undefined)[]): ContentBlock[] {
  return texts.flatMap((text) => (text ? { type: "text", text } : []));
}
