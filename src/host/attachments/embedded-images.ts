import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import type { Attachment } from "../../protocol/attachment.ts";
import type { ItemBody } from "../../protocol/item.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { imageTypeOf, PARTIAL, safeName } from "./stored-files.ts";

/**
 * Moves the images that an agent put in an item into the attachments' folder, and returns the item with attachments in
 * their place. This is synchronous, as the journal calls it in the commit that claims them.
 */
export function storeEmbeddedImages<Body extends ItemBody>(folder: string, item: Body): Body {
  if (!("images" in item)) return item;
  const { images = [], ...body } = item;
  const name = ("path" in item && item.path && parse(item.path).name) || "image";
  const attachments = images
    .slice(0, LIMITS.attachments)
    .flatMap((data, index) => storeImage(folder, `${item.id} ${index}`, name, Buffer.from(data, "base64")) ?? []);
  return { ...(body as ItemBody as Body), ...(attachments.length > 0 && { attachments }) };
}

export function storeImage(folder: string, source: string, stem: string, bytes: Buffer): Attachment | undefined {
  const image = imageTypeOf(bytes);
  const extension = image?.slice("image/".length) ?? (/<svg[\s>]/.test(bytes.toString("latin1", 0, 4_000)) && "svg");
  if (!extension || bytes.length > LIMITS.attachmentBytes) return undefined;
  // An item that is replayed, or read again from the transcript, finds its file and makes no second one.
  const id = createHash("sha256").update(`${source} ${stem}`).update(bytes).digest("hex").slice(0, 32);
  const name = safeName(`${stem}.${extension}`);
  if (!existsSync(join(folder, id, name))) {
    mkdirSync(join(folder, id), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, id, PARTIAL), bytes, { mode: 0o600 });
    renameSync(join(folder, id, PARTIAL), join(folder, id, name));
  }
  return { id, name, size: bytes.length, ...(image && { image }) };
}
