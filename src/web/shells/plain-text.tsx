import { useEffect, useRef } from "react";

/** Covers a terminal with its text, which a finger can select as it would any other. */
export function PlainText({ text, onSelect }: { text: string; onSelect(selected: string): void }) {
  const element = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const pre = element.current;
    pre?.scrollTo(0, pre.scrollHeight);
    const report = () => {
      const selection = getSelection();
      onSelect(selection && pre?.contains(selection.anchorNode) ? selection.toString() : "");
    };
    document.addEventListener("selectionchange", report);
    return () => {
      document.removeEventListener("selectionchange", report);
      onSelect("");
    };
  }, [onSelect]);
  return (
    <pre
      ref={element}
      className="code absolute inset-0 z-20 overflow-y-auto bg-canvas p-2 pb-16 whitespace-pre-wrap wrap-anywhere"
    >
      {text}
    </pre>
  );
}
