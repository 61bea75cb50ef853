import { createPatch } from "diff";
import { useDeferredValue, useMemo } from "react";
import type { EditableFile } from "../../protocol/file-methods.ts";
import { DiffView } from "../text/diff-view.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { combine, MOST_EDITS } from "./combine.ts";

type Props = {
  path: string;
  draft: { text: string; base: EditableFile };
  theirs: string;
  onCombine(text: string): void;
  onOverwrite(): void;
};

/** Shows what has happened to a file under a person's edit, so that they know what an overwrite would lose. */
export function Conflict({ path, draft, theirs, onCombine, onOverwrite }: Props) {
  const base = draft.base.text;
  const mine = useDeferredValue(draft.text);
  const combined = useMemo(() => combine(base, mine, theirs), [base, mine, theirs]);
  const patch = useMemo(() => {
    const whole = createPatch("file", base, theirs, "", "", { context: 1, maxEditLength: MOST_EDITS });
    return whole && /^@@.*/ms.exec(whole)?.[0];
  }, [base, theirs]);
  return (
    <>
      <Callout
        tone="warn"
        actions={
          <>
            <Button onClick={onOverwrite}>Overwrite it</Button>
            {combined !== undefined && (
              <Button look="primary" disabled={mine !== draft.text} onClick={() => onCombine(combined)}>
                Keep both changes
              </Button>
            )}
          </>
        }
      >
        <p>
          This file has changed since you began, so your edit is not saved.
          {combined === undefined && " The two changes can't be combined."}
        </p>
      </Callout>
      {patch && <DiffView diff={{ path, patch }} cwd="" />}
    </>
  );
}
