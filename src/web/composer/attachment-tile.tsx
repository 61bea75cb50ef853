import { CircleAlert, FileText, X } from "lucide-react";
import { useState } from "react";
import { download } from "../../client/transfers.ts";
import { useClient } from "../connection/context.ts";
import { Picture } from "../pictures/picture.tsx";
import { sizeText } from "../text/size.ts";
import { saveFile } from "../ui/save-file.ts";
import { useAction } from "../ui/use-action.ts";
import type { DraftAttachment } from "./draft-attachments.ts";

type Props = { attachment: DraftAttachment; onRemove?(id: string): void };

export default function AttachmentTile({ attachment, onRemove }: Props) {
  const { id, name, size, image, progress } = attachment;
  const client = useClient();
  const [broken, setBroken] = useState(false);
  const saving = useAction();
  const error = attachment.error ?? saving.error;
  const save = async () => saveFile(name, await download(client, attachment));

  const Icon = error ? CircleAlert : FileText;
  return (
    <>
      {image && !broken ? (
        <Picture source={{ attachment }} onFail={() => setBroken(true)} className="h-full w-20" />
      ) : (
        <button
          type="button"
          title={error ?? name}
          disabled={progress !== undefined || saving.busy}
          onClick={() => saving.run(save)}
          className={`relative flex h-full w-40 items-center gap-2 overflow-hidden rounded-xl border bg-panel px-3 text-left ${error ? "border-danger" : "border-line"}`}
        >
          <Icon className={`size-4 shrink-0 ${error ? "text-danger" : "text-muted"}`} />
          <span className="min-w-0 text-xs">
            <span className="block truncate font-medium">{name}</span>
            <span className={`line-clamp-2 tabular-nums ${error ? "text-danger" : "text-muted"}`}>
              {error ?? (progress === undefined ? sizeText(size) : `Uploading ${Math.floor(progress * 100)}%`)}
            </span>
          </span>
          <span className="absolute bottom-0 left-0 h-0.5 bg-accent" style={{ width: `${(progress ?? 0) * 100}%` }} />
        </button>
      )}
      {onRemove && (
        <button
          type="button"
          aria-label={`Remove ${name}`}
          onClick={() => onRemove(id)}
          className="absolute -top-1.5 -right-1.5 grid size-6 place-items-center rounded-full border border-edge bg-raised text-muted after:absolute after:-inset-1.5 hover:text-ink"
        >
          <X className="size-3" />
        </button>
      )}
    </>
  );
}
