import { useQueries } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useHosts } from "../connection/context.ts";
import { ownerOf } from "../connection/hosts.ts";
import { hostQuery, queryCache } from "../connection/query-cache.ts";

const TYPING_PAUSE_MS = 120;

/** Searches every host that is online, newest first. Each host's hits show as they come. */
export function useHits(text: string) {
  const hosts = useHosts();
  const online = hosts.filter(({ status }) => status === "online");
  const [pausedAt, setPausedAt] = useState("");
  useEffect(() => {
    const timer = setTimeout(setPausedAt, TYPING_PAUSE_MS, text);
    return () => clearTimeout(timer);
  }, [text]);

  const queries = online.map(({ link }) =>
    hostQuery([link.key, "item/search", { text }], text !== "" && text === pausedAt, async () => {
      const hits = await link.client.call("item/search", { text });
      return hits.filter(({ chat }) => ownerOf(chat)?.link === link);
    }),
  );
  const replies = useQueries({ queries }, queryCache);

  if (!text) return { hits: [], pending: false };
  const absent = hosts.filter((host) => !online.includes(host)).map(({ name }) => name);
  const unsearched = online.length
    ? `Not connected, so not searched: ${absent.join(", ")}.`
    : "Messages can't be searched offline.";
  return {
    hits: replies.flatMap(({ data }) => data ?? []).sort((a, b) => b.at - a.at),
    pending: replies.some(({ isPending }) => isPending),
    error: replies.find(({ error }) => error)?.error?.message ?? (absent.length ? unsearched : undefined),
  };
}
