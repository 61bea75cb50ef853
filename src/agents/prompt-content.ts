import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import type { Prompt } from "./agent.ts";

export type ContentBlock = { type: "text"; text: string } | { type: "image"; mimeType: string; data: string };

/** Matches what Reins sends along with a person's words. Some agents replay all of a prompt's blocks as one. */
export const ADDED_TO_PROMPT =
  /^<earlier-conversation>[\s\S]*<\/earlier-conversation>|<reins-update>[^<]*(?:<(?!\/?reins-update>)[^<]*)*<\/reins-update>|<attached-files>[\s\S]*<\/attached-files>/g;
/** Matches a message from Reins, which belongs to the turn before it. */
export const NOTE = /^<reins-note>/;

/** These are for an agent that can't pick a turn up where it stopped, nor take words with a rejection. */
export const RESTARTED =
  "You were restarted while a tool call, a question or a plan waited for the user, and it was not carried out. " +
  "Make the same call again, and go on. Do not repeat what was finished before it.";
export const REJECTED = "The user rejected your last request, and it was not carried out. They say:";

/** An agent sends images back in base64 when it replays the session, and they have to fit in one message. */
const IMAGE_BYTES = 21_000_000;
/** Attachments lie outside the chat's folder, where some agents refuse to read, so short texts go in the prompt. */
const TEXT_BYTES = 200_000;

/** `locate` gives the path at which the agent finds an attachment. */
export async function promptContent(
  prompt: Prompt,
  takesImages: boolean,
  locate = (path: string) => path,
): Promise<ContentBlock[]> {
  const { text, context, note, attachments = [] } = prompt;
  const images: ContentBlock[] = [];
  const files: string[] = [];
  const room = { image: takesImages ? IMAGE_BYTES : 0, text: TEXT_BYTES };
  for (const { path, image, size } of attachments) {
    const kind = image ? "image" : "text";
    const bytes = size <= room[kind] ? await readFile(path).catch(() => undefined) : undefined;
    if (!bytes || (!image && (!isUtf8(bytes) || bytes.includes(0)))) {
      files.push(locate(path));
      continue;
    }
    room[kind] -= size;
    if (image) images.push({ type: "image", mimeType: image, data: bytes.toString("base64") });
    files.push(image ? `${locate(path)} (shown)` : `${locate(path)} (shown):\n${bytes}`);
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
