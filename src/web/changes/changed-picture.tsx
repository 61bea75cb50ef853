import type { ChangedFile } from "../../protocol/changes.ts";
import { Picture } from "../pictures/picture.tsx";
import type { DiffSource } from "./use-patch.ts";

const LABELS = { before: "Before", after: "After" };

/** Shows a picture as it was and as it became. A new or a deleted one has only one side. */
export function ChangedPicture({ source, file }: { source: DiffSource; file: ChangedFile }) {
  const { path, from = path, status, version } = file;
  const sides = (["before", "after"] as const).filter((side) => status !== (side === "before" ? "added" : "deleted"));
  return (
    <div className="flex gap-2 border-t border-line p-2">
      {sides.map((side) => (
        <figure key={side + version} aria-label={LABELS[side]} className="min-w-0 flex-1">
          <figcaption className="pb-1 text-xs text-muted">{LABELS[side]}</figcaption>
          <Picture
            source={{
              change:
                "view" in source
                  ? { ...source, path, version, side }
                  : { ...source, path: side === "before" ? from : path, side },
            }}
            className="h-40 md:h-72"
          />
        </figure>
      ))}
    </div>
  );
}
