import { useCallback, useState } from "react";

/** Tells whether the element that gets `ref` is on the screen. */
export function useInView() {
  const [isInView, setInView] = useState(false);
  const ref = useCallback((element: HTMLElement | null) => {
    const observer = new IntersectionObserver((entries) => setInView(!!entries.at(-1)?.isIntersecting));
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return { ref, isInView };
}
