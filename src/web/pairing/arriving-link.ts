import { createStore } from "../../client/store.ts";

const SLOT = "reins.link";

/** This holds the pairing link that the tab was opened with, until it has been used or put aside. */
export const arrivingLink = createStore(sessionStorage.getItem(SLOT));

/** Moves a pairing link from the address bar to this tab's storage. */
export function takeLink(): void {
  if (!location.hash.startsWith("#pair=")) return;
  const link = location.href;
  sessionStorage.setItem(SLOT, link);
  history.replaceState(null, "", location.pathname);
  arrivingLink.set(link);
}

export function dropLink(): void {
  sessionStorage.removeItem(SLOT);
  arrivingLink.set(null);
}
