import { useState } from "react";
import type { PreviewState } from "../../protocol/preview.ts";
import { Button } from "../ui/button.tsx";
import { TextInput } from "../ui/text-field.tsx";

type Props = NonNullable<PreviewState["dialog"]> & { onAnswer(text?: string): void };

/** The page's own alert, confirm or prompt. Its heading keeps a page from passing for Reins. */
export function PageDialog({ kind, message, initial, onAnswer }: Props) {
  const [text, setText] = useState(initial);
  return (
    <div className="absolute inset-0 grid place-items-center bg-black/30 p-4">
      <section
        aria-label="The page says"
        className="w-full max-w-sm space-y-3 rounded-xl bg-raised p-4 text-sm shadow-card"
      >
        <h3 className="font-semibold">The page says</h3>
        <p className="max-h-48 overflow-y-auto whitespace-pre-wrap wrap-anywhere">{message}</p>
        {kind === "prompt" && (
          <TextInput label="Answer" value={text} onValue={setText} onEnter={() => onAnswer(text)} />
        )}
        <div className="flex justify-end gap-2">
          {kind !== "alert" && <Button onClick={() => onAnswer()}>Cancel</Button>}
          <Button look="primary" onClick={() => onAnswer(text)}>
            OK
          </Button>
        </div>
      </section>
    </div>
  );
}
