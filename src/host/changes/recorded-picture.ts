import { MODES, type Version } from "../../core/attribution.ts";
import { type Picture, pictureType } from "../../protocol/picture.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Store } from "../../workspace/store.ts";

/** Reads a picture from the snapshot store or a repository. */
export async function recordedPicture(store: Pick<Store, "readAll">, path: string, version: Version): Promise<Picture> {
  if (!pictureType(path) || version?.mode === MODES.link) throw new Refusal("invalid", `${path} is not a picture.`);
  if (!version || version.mode === MODES.notKept)
    throw new Refusal("not-found", `Reins has no such version of ${path}.`);
  const [bytes = Buffer.alloc(0)] = await store.readAll([version.id]);
  return { bytes, version: version.id };
}
