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
