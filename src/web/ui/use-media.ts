import { useSyncExternalStore } from "react";

/** Says whether the window meets a media query about its size. */
export function useMedia(query: string): boolean {
  return useSyncExternalStore(onResize, () => matchMedia(query).matches);
}

function onResize(listener: () => void): () => void {
  addEventListener("resize", listener);
  return () => removeEventListener("resize", listener);
}
