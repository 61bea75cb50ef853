import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "react";
import { hasTouchKeyboard } from "../ui/text-field.tsx";
import { colours } from "./colours.ts";

type Props = { path: string; text: string; line?: number; onText(text: string): void };

const fromOutside = Annotation.define<true>();

const CONTROL = { border: "1px solid var(--color-edge)", borderRadius: "6px", background: "var(--color-raised)" };

const THEME = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.65", overscrollBehavior: "contain" },
  ".cm-content": { caretColor: "var(--color-ink)" },
  ".cm-gutters": { background: "var(--color-canvas)", color: "var(--color-muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px 0 12px" },
  ".cm-activeLineGutter": { background: "none", color: "var(--color-ink)" },
  ".cm-specialChar": { color: "var(--color-danger)" },
  ".cm-searchMatch": { background: "var(--color-match)" },
  ".cm-searchMatch-selected": { outline: "1px solid var(--color-warn)" },
  ".cm-panels": { background: "var(--color-panel)", color: "inherit", font: "13px var(--font-sans)" },
  ".cm-panels-top": { borderColor: "var(--color-line)" },
  ".cm-textfield, .cm-button": { ...CONTROL, fontSize: "inherit" },
});

/** `text` has `\n` for every line end. The caller is keyed by `path`. */
export function CodeEditor({ path, text, line = 1, onText }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const report = useRef(onText);
  report.current = onText;

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: text,
      extensions: [
        THEME,
        lineNumbers(),
        highlightActiveLineGutter(),
        highlightSpecialChars(),
        history(),
        search({ top: true }),
        indentUnit.of(/^(\t| {4}| {2})(?=\S)/m.exec(text)?.[1] ?? "  "),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
        colours(path.split(".").at(-1) ?? ""),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": `Text of ${path}` }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromOutside)))
            report.current(state.doc.toString());
        }),
      ],
    });
    const { doc } = editor.state;
    const anchor = doc.line(Math.min(Math.max(line, 1), doc.lines)).from;
    editor.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    // A phone's keyboard would cover the line that the person is about to look for.
    if (!hasTouchKeyboard()) editor.focus();
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.toString() === text) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: text },
      selection: { anchor: Math.min(editor.state.selection.main.head, text.length) },
      annotations: fromOutside.of(true),
    });
  }, [text]);

  // A phone zooms in on a field whose text is smaller than 16 pixels.
  return <div ref={parent} className="code min-h-0 flex-1 pointer-coarse:text-[16px]" />;
}
