import { useCallback, useState } from "react";
import { usePageVisible } from "./use-page-visible.ts";

/** Tells whether the element that gets `ref` is on the screen, in a tab that is visible. */
export function useInView() {
  const [isInView, setInView] = useState(false);
  const ref = useCallback((element: HTMLElement | null) => {
    const observer = new IntersectionObserver((entries) => setInView(!!entries.at(-1)?.isIntersecting));
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const isVisible = usePageVisible();
  return { ref, isInView: isInView && isVisible };
}
