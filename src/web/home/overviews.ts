import { replaceEqualDeep } from "@tanstack/react-query";
import { useEffect } from "react";
import { createStore } from "../../client/store.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { Overview } from "../../protocol/overview.ts";
import { useHostLink } from "../connection/context.ts";
import { ownerOf } from "../connection/hosts.ts";
import { useQuery } from "../connection/use-query.ts";

/** This holds each host's overviews, by folder. One that has not changed keeps its identity, so its row is not redrawn. */
export const overviews = createStore<Record<string, Record<string, Overview> | undefined>>({});

export function overviewOf({ id, cwd, archived }: Chat): Overview | undefined {
  return archived ? undefined : overviews.get()[ownerOf(id)?.link.key ?? ""]?.[cwd];
}

export function FollowOverviews() {
  const { key } = useHostLink();
  const { value } = useQuery("workspace/overviews", {});
  useEffect(() => {
    if (value) overviews.set(replaceEqualDeep(overviews.get(), { ...overviews.get(), [key]: value }));
  }, [key, value]);
  return null;
}
