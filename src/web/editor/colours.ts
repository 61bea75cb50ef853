import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";

const PAUSE_MS = 80;
/** Colouring starts this far above what is on screen, so that it knows of a comment or a string that began there. */
const LEAD_CHARS = 4_000;
const MOST_CHARS = 20_000;

const recolour = StateEffect.define<DecorationSet>();

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Colours the part that is on screen, with the same grammars as the rest of the app. */
export function colours(language: string) {
  return [
    marks,
    ViewPlugin.define((view) => {
      let timer: ReturnType<typeof setTimeout>;
      const schedule = () => {
        clearTimeout(timer);
        // Text can be edited without its colours.
        timer = setTimeout(() => paint(view, language).catch(() => {}), PAUSE_MS);
      };
      schedule();
      return {
        update: ({ docChanged, viewportChanged }) => void ((docChanged || viewportChanged) && schedule()),
        destroy: () => clearTimeout(timer),
      };
    }),
  ];
}

async function paint(view: EditorView, language: string): Promise<void> {
  const { doc } = view.state;
  const first = doc.lineAt(Math.max(0, view.viewport.from - LEAD_CHARS));
  if (view.viewport.to - first.from > MOST_CHARS) return;
  const code = doc.sliceString(first.from, view.viewport.to);
  const lines = await (await import("../text/highlight.ts")).highlight(code, language);
  if (view.state.doc !== doc) return;
  const ranges = lines.flatMap((spans, index) => {
    let at = doc.line(first.number + index).from;
    return spans.flatMap(({ text, style }) => {
      at += text.length;
      return text
        ? Decoration.mark({ attributes: { style: `color:${style?.color}` } }).range(at - text.length, at)
        : [];
    });
  });
  view.dispatch({ effects: recolour.of(Decoration.set(ranges)) });
}
