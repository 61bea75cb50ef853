import { createStore } from "../../client/store.ts";
import type { SearchHit } from "../../protocol/chat.ts";
import { chatPath, navigate } from "./route.tsx";

/** This holds the search hit that its chat's timeline has yet to show. */
export const pendingJump = createStore<SearchHit | undefined>(undefined);

export function jumpTo(hit: SearchHit): void {
  pendingJump.set(hit);
  navigate(chatPath(hit.chat));
}
