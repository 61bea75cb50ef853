import { useState } from "react";
import { createPortal } from "react-dom";
import { sizeText } from "../text/size.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { saveFile } from "../ui/save-file.ts";
import { type LoadedPicture, SVG } from "./load-picture.ts";

type Props = { name: string; picture: LoadedPicture; onClose(): void };

/** Shows a picture as large as the screen allows, or at its own size. */
export function PictureViewer({ name, picture: { blob, url, width, height }, onClose }: Props) {
  const [zoomed, setZoomed] = useState(false);
  // Without its type, a saved SVG never has an address at which it would run.
  const save = () => saveFile(name.replace(/.*[\\/]/, ""), blob.slice(0, blob.size, "application/octet-stream"));
  // The portal takes the dialog out of a reply's paragraph and its styles.
  return createPortal(
    <Dialog label={name} onClose={onClose} className="max-h-none max-w-7xl md:mt-6!">
      <div className="flex items-center gap-2 p-2 pl-4 text-sm">
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium">{name}</span>
          <span className="block text-xs text-muted tabular-nums">
            {width} × {height}, {sizeText(blob.size)}
          </span>
        </span>
        <Button look="quiet" onClick={save}>
          Save
        </Button>
        <Button onClick={onClose}>Close</Button>
      </div>
      <div className="mx-2 mb-2 max-h-[calc(100dvh-8rem)] overflow-auto">
        <button
          type="button"
          aria-label="Actual size"
          aria-pressed={zoomed}
          onClick={() => setZoomed(!zoomed)}
          className={`mx-auto block -outline-offset-2 ${zoomed ? "cursor-zoom-out" : "max-w-full cursor-zoom-in"}`}
        >
          <img
            src={url}
            alt={name}
            // An SVG may have no size of its own.
            width={blob.type === SVG ? Math.max(width, 800) : undefined}
            className={`checkered ${zoomed ? "max-w-none" : "max-h-[calc(100dvh-8rem)]"}`}
          />
        </button>
      </div>
    </Dialog>,
    document.body,
  );
}
