import { LongText } from "./deferred.tsx";

/** These characters draw nothing, pass for a space, or reorder their neighbours. Plain white space is left alone. */
const HIDDEN = /((?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** Text that a person is asked to approve, with every hidden character spelled out. */
export function Exact({ text }: { text: string }) {
  return text.split(HIDDEN).map((part, index) =>
    index % 2 ? (
      <mark key={index} title="A hidden character" className="code mx-px rounded bg-warn/15 px-0.5 text-warn">
        {codePoint(part)}
      </mark>
    ) : (
      part
    ),
  );
}

/** Does the same for a block, which may be huge. */
export function ExactBlock({ text }: { text: string }) {
  return <LongText text={text} draw={(piece) => <Exact text={piece} />} />;
}

/** Prose may have joiners and odd spaces, so only characters that reorder or hide text are spelled out. */
export function spellHidden(prose: string): string {
  return prose.replace(/[\p{Bidi_Control}\u{e0000}-\u{e007f}]/gu, (character) => `‹${codePoint(character)}›`);
}

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}
