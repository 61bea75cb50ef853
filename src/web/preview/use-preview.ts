import { type RefObject, useEffect, useEffectEvent, useState } from "react";
import type { PreviewView } from "../../protocol/preview-methods.ts";
import { useClient, useConnection, useStore } from "../connection/context.ts";
import { usePageVisible } from "../ui/use-page-visible.ts";
import { PreviewLink } from "./preview-link.ts";

/** Watches the chat's preview while there is a `view`, the host is online and the app is on screen. */
export function usePreview(chat: string, view: PreviewView | undefined, canvas: RefObject<HTMLCanvasElement | null>) {
  const client = useClient();
  const isOnline = useConnection().status === "online";
  const isVisible = usePageVisible();
  const isWanted = isOnline && isVisible && !!view;
  const [attempt, setAttempt] = useState(0);
  const [link, setLink] = useState(() => new PreviewLink());
  const state = useStore(link.state);
  const error = useStore(link.error);

  const open = useEffectEvent((opened: PreviewLink) => {
    if (view && canvas.current) void opened.open(client, chat, view, canvas.current);
  });
  useEffect(() => {
    const opened = new PreviewLink();
    setLink(opened);
    if (isWanted) open(opened);
    return () => opened.close();
  }, [isWanted, client, chat, attempt]);

  const isLive = !!state && !error;
  useEffect(() => {
    if (isLive && view) link.send({ type: "view", view });
  }, [link, isLive, view]);

  return { state, isLive, isOnline, error, send: link.send, retry: () => setAttempt(attempt + 1) };
}
