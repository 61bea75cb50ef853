import type { Attachment } from "../../protocol/attachment.ts";
import { onDemand } from "../ui/on-demand.tsx";
import type { FramedPictureProps } from "./framed-picture.tsx";

const FramedPicture = onDemand(() => import("./framed-picture.tsx"));

/** The frame has its size from `className` and never from the picture, so nothing moves when that loads. */
export function Picture({ className = "h-48 w-72", ...props }: FramedPictureProps & { className?: string }) {
  return (
    <span className={`block max-w-full shrink-0 overflow-hidden rounded-xl border border-line bg-panel ${className}`}>
      <FramedPicture {...props} />
    </span>
  );
}

export function ToolPictures({ attachments }: { attachments?: Attachment[] }) {
  if (!attachments?.length) return null;
  return (
    <div className="flex gap-2 overflow-x-auto pt-0.5 pb-2 pl-5.5">
      {attachments.map((attachment) => (
        <Picture key={attachment.id} source={{ attachment }} />
      ))}
    </div>
  );
}
