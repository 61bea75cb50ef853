import { type ReactNode, useEffect, useRef, useState } from "react";

const LINE_PX = 20;
const LINE_CHARS = 90;
const NEAR = { rootMargin: "800px", scrollMargin: "800px" };

type Props = { text: string; eager: boolean; className?: string; children: ReactNode };

/** Draws part of something huge once it nears the screen. Until then, find-in-page and screen readers get `text`. */
export function Deferred({ text, eager, className, children }: Props) {
  const standIn = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(eager);
  useEffect(() => {
    if (!standIn.current) return;
    const observer = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && setNear(true), NEAR);
    observer.observe(standIn.current);
    return () => observer.disconnect();
  }, [near]);
  if (near || eager) return <div className={className}>{children}</div>;
  const lines = Math.max(text.split("\n").length, text.length / LINE_CHARS);
  return (
    <div
      ref={standIn}
      data-deferred
      className="whitespace-pre-wrap text-transparent [content-visibility:auto]"
      style={{ height: lines * LINE_PX }}
    >
      {text}
    </div>
  );
}

/** Cuts after a line where it can, and never inside a character. */
const PIECE = /.{1,4000}$|.{1,4000}\n|.{1,4000}/gsu;

/** Text of any length, all of it reachable by scrolling. */
export function LongText({ text, draw = (piece) => piece }: { text: string; draw?(piece: string): ReactNode }) {
  return text.match(PIECE)?.map((piece, index) => (
    <Deferred key={index} text={piece} eager={index < 2}>
      {draw(piece)}
    </Deferred>
  ));
}
