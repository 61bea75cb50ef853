import { ImageIcon, ImageOff } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { messageOf } from "../../protocol/refusal.ts";
import { useClient } from "../connection/context.ts";
import { sizeText } from "../text/size.ts";
import { type LoadedPicture, loadPicture, nameOf, type PictureSource, SVG } from "./load-picture.ts";
import { PictureViewer } from "./picture-viewer.tsx";

/** A larger picture is fetched only when it is asked for. */
const UNASKED_BYTES = 3_000_000;
/** A picture loads a little before it scrolls into view. */
const NEAR = { rootMargin: "600px", scrollMargin: "600px" };

export type FramedPictureProps = { source: PictureSource; alt?: string; onFail?(): void };

/** Fills its frame with a picture, which it fetches once the frame is near and enlarges on a tap. */
export default function FramedPicture({ source, alt, onFail }: FramedPictureProps) {
  const client = useClient();
  const frame = useRef<HTMLButtonElement>(null);
  const [state, setState] = useState<{ picture?: LoadedPicture; size?: number; error?: string }>({});
  const [asked, setAsked] = useState(0);
  const [enlarged, setEnlarged] = useState(false);
  const { picture, size, error } = state;
  const name = nameOf(source);

  useEffect(() => {
    const loading = new AbortController();
    const observer = new IntersectionObserver(async (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      const next = await loadPicture(client, source, asked ? Infinity : UNASKED_BYTES, loading.signal).then(
        (result) => (typeof result === "number" ? { size: result } : { picture: result }),
        (error) => ({ error: messageOf(error) }),
      );
      if (loading.signal.aborted) return;
      setState(next);
      if ("error" in next) onFail?.();
    }, NEAR);
    if (frame.current) observer.observe(frame.current);
    return () => {
      observer.disconnect();
      loading.abort();
      setState({});
    };
  }, [client, JSON.stringify(source), asked]);

  const Icon = error ? ImageOff : ImageIcon;
  const remark = error ?? (size && `Show ${sizeText(size)}`);
  return (
    <>
      <button
        ref={frame}
        type="button"
        title={error ?? name}
        aria-label={remark ? `${name}: ${remark}` : `View ${name}`}
        onClick={(event) => {
          // A picture may be the text of a link.
          event.preventDefault();
          event.stopPropagation();
          if (remark) setAsked(asked + 1);
          else setEnlarged(true);
        }}
        className="flex size-full cursor-zoom-in flex-col items-center justify-center gap-1 text-xs text-muted -outline-offset-2"
      >
        {picture ? (
          <img
            src={picture.url}
            alt={alt || name}
            width={picture.blob.type === SVG ? picture.width : undefined}
            className="checkered max-h-full max-w-full"
          />
        ) : (
          <>
            <Icon className="size-4 shrink-0" />
            {remark && <span className="line-clamp-3 px-2 wrap-anywhere">{remark}</span>}
          </>
        )}
      </button>
      {enlarged && picture && <PictureViewer name={name} picture={picture} onClose={() => setEnlarged(false)} />}
    </>
  );
}
