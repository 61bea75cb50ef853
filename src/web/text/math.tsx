import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { optionalModule } from "./optional-module.ts";
import { Scrollable } from "./scrollable.tsx";

const useLibrary = optionalModule(() => import("./draw-math.ts"));

/** Draws TeX. It shows `children` until the library has arrived, and for good if the TeX is broken. */
export function Formula({ tex, block = false, children }: { tex: string; block?: boolean; children: ReactNode }) {
  const box = useRef<HTMLSpanElement>(null);
  const loaded = useLibrary();
  const [isDrawn, setDrawn] = useState(false);
  useLayoutEffect(() => {
    if (!loaded) return;
    try {
      if (box.current) loaded.drawMath(tex, box.current, block);
      setDrawn(true);
    } catch {
      setDrawn(false);
    }
  }, [loaded, tex, block]);
  // Both boxes clip, so a formula can't draw over its neighbours.
  const drawing = <span ref={box} hidden={!isDrawn} title={tex} className={block ? "block py-1" : "formula"} />;
  return (
    <>
      {block ? (
        <Scrollable as="figure" className={isDrawn ? "scroll-hint-x overflow-y-hidden contain-paint" : "hidden"}>
          {drawing}
        </Scrollable>
      ) : (
        drawing
      )}
      {!isDrawn && children}
    </>
  );
}
