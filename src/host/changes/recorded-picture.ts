import { MODES, type Version } from "../../core/attribution.ts";
import { CHUNK_BYTES } from "../../protocol/attachment.ts";
import { type PictureChunk, pictureType } from "../../protocol/picture.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Store } from "../../workspace/store.ts";
import { rememberFor } from "../rpc/remember-for.ts";

/** Git reads a version only whole, and a client asks for it chunk by chunk. */
const recentVersion = rememberFor<Buffer[]>(10_000);

/** Reads one chunk of a picture from the snapshot store or a repository. */
export async function recordedPicture(
  store: Pick<Store, "readAll">,
  path: string,
  version: Version,
  offset: number,
): Promise<PictureChunk> {
  if (!pictureType(path) || version?.mode === MODES.link) throw new Refusal("invalid", `${path} is not a picture.`);
  if (!version || version.mode === MODES.notKept)
    throw new Refusal("not-found", `Reins has no such version of ${path}.`);
  const [bytes = Buffer.alloc(0)] = await recentVersion(version.id, () => store.readAll([version.id]));
  return { data: bytes.toString("base64", offset, offset + CHUNK_BYTES), size: bytes.length, version: version.id };
}
