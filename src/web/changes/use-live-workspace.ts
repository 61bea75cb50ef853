import { useEffect } from "react";
import { useClient, useConnection } from "../connection/context.ts";

/** Counts the components that show each chat's workspace. */
const viewerCounts = new Map<string, number>();

/** Has the host watch a chat's workspace while the caller is mounted and the tab is visible, so that queries stay current. */
export function useLiveWorkspace(chat: string): void {
  const client = useClient();
  const isOnline = useConnection().status === "online";
  useEffect(() => {
    if (!isOnline) return;
    const count = (step: number) => viewerCounts.set(chat, (viewerCounts.get(chat) ?? 0) + step);
    // The query that shows the workspace reports whatever is wrong with it.
    const tell = () =>
      void client.call("workspace/watch", { chat, on: !document.hidden && !!viewerCounts.get(chat) }).catch(() => {});
    count(1);
    if (viewerCounts.get(chat) === 1) tell();
    document.addEventListener("visibilitychange", tell);
    return () => {
      document.removeEventListener("visibilitychange", tell);
      count(-1);
      if (!viewerCounts.get(chat)) tell();
    };
  }, [client, chat, isOnline]);
}
