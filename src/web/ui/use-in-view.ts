import { useCallback, useState, useSyncExternalStore } from "react";

/** Tells whether the element that gets `ref` is on the screen, in a tab that is visible. */
export function useInView() {
  const [isInView, setInView] = useState(false);
  const ref = useCallback((element: HTMLElement | null) => {
    const observer = new IntersectionObserver((entries) => setInView(!!entries.at(-1)?.isIntersecting));
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  return { ref, isInView: isInView && !isHidden };
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
