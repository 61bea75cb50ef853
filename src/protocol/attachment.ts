import { LIMITS } from "./limits.ts";

/** Models accept these formats, and none of them can hold a script. */
export type ImageType = "image/png" | "image/jpeg" | "image/gif" | "image/webp";

/** An attachment is a file that the host keeps for an item. `image` comes from its bytes, never from its name. */
export type Attachment = { id: string; name: string; size: number; image?: ImageType };

/** An agent hands over an item's images in base64. The journal stores them as its `attachments`, so no client gets this. */
export type EmbeddedImages = { images?: string[] };

export const TOO_MANY_ATTACHMENTS = `A message can have at most ${LIMITS.attachments} attachments.`;

/** Returns why these files can't be added to a message that has `already` attachments, if they can't. */
export function attachmentProblem(files: { name: string; size: number }[], already = 0): string | undefined {
  if (already + files.length > LIMITS.attachments) return TOO_MANY_ATTACHMENTS;
  const large = files.find(({ size }) => size > LIMITS.attachmentBytes);
  return large && `${large.name} is over the limit of 20 MB for an attachment.`;
}

/** Sums up a message for one line or a title: its text, or else its attachments. */
export function promptSummary({ text, attachments = [] }: { text: string; attachments?: Attachment[] }): string {
  return text.trim() ? text : attachments.map(({ name }) => name).join(", ");
}
