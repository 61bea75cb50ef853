import { useEffect } from "react";
import { may } from "../../protocol/access.ts";
import type { Chat } from "../../protocol/chat.ts";
import { SHOWING } from "../../protocol/device.ts";
import type { HostState } from "../connection/hosts.ts";
import { usePageVisible } from "../ui/use-page-visible.ts";

/** The tab's title and the installed app's badge count the open requests. */
export function useRequestCount(requests: number, title: string): void {
  useEffect(() => {
    document.title = `${requests ? `(${requests}) ` : ""}${title} · Reins`;
  }, [requests, title]);
  useEffect(() => {
    // Not every browser has badges, and some refuse them.
    navigator.setAppBadge?.(requests).catch(() => {});
  }, [requests]);
  // The last host has gone, and its chat's name must not stay behind.
  useEffect(
    () => () => {
      document.title = "Reins";
      navigator.clearAppBadge?.().catch(() => {});
    },
    [],
  );
}

/** A chat that is open in a tab that can be seen is read, and its news is not pushed. */
export function useOnScreen({ link: { client }, status, host }: HostState, chat: Chat | undefined): void {
  const visible = usePageVisible();
  const { updatedAt: seen = 0, unread } = chat ?? {};
  const id = visible && status === "online" ? chat?.id : undefined;
  const mayMark = may(host?.device?.role ?? "watch", "answer");
  // The next connection tries each of these again.
  useEffect(() => {
    if (id && unread && mayMark) client.call("chat/markRead", { chat: id, seen }).catch(() => {});
  }, [client, id, seen, unread, mayMark]);
  useEffect(() => {
    if (!id) return;
    const show = (chat: string | null) => void client.call("device/showing", { chat }).catch(() => {});
    show(id);
    const timer = setInterval(show, SHOWING.renewMs, id);
    return () => {
      clearInterval(timer);
      show(null);
    };
  }, [client, id]);
}
