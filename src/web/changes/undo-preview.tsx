import { useState } from "react";
import {
  countFiles,
  DOUBTS,
  INCOMPLETE,
  type UndoFile,
  type UndoPlan,
  type UndoSelection,
  undoGroups,
  unrecordedWarning,
} from "../../protocol/changes.ts";
import { useQuery } from "../connection/use-query.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { CodeLines } from "./code-lines.tsx";
import { FileName } from "./file-card.tsx";
import { numberedLines } from "./lines.ts";

const ACTIONS = {
  restore: "Restore",
  remove: "Delete",
  merge: "Keep later edits",
  flagged: "Leave",
  skipped: "Leave",
  conflict: "Conflict",
  none: "No change",
};

export function useUndoPreview(choice: { chat: string; turn: string; redo?: boolean; onward?: boolean }) {
  const [selection, select] = useState<UndoSelection>({});
  const { value, error, refresh } = useQuery("changes/preview", { ...choice, ...selection });
  // The list holds still while a new selection is worked out.
  const [shown, setShown] = useState(value);
  if (value && value !== shown) setShown(value);
  return { plan: value, shown, error, selection, select, refresh };
}

type Props = { plan: UndoPlan; selection: UndoSelection; onSelect(selection: UndoSelection): void };

export function UndoPreview({ plan, selection, onSelect }: Props) {
  const { pick = [], skip = [], pickAll = false } = selection;
  const [picked, skipped] = [new Set(pick), new Set(skip)];
  const isTicked = (file: UndoFile) =>
    canTick(file) && !skipped.has(file.path) && (!file.doubt || pickAll || picked.has(file.path));

  function tick(files: UndoFile[], on: boolean) {
    const paths = new Set(files.map(({ path }) => path));
    const others = (list: string[]) => list.filter((path) => !paths.has(path));
    // A file is named only where the choice differs from what it would get anyway.
    const named = files.filter(({ doubt }) => on === Boolean(doubt && !pickAll)).map(({ path }) => path);
    onSelect({ pickAll, pick: [...others(pick), ...(on ? named : [])], skip: [...others(skip), ...(on ? [] : named)] });
  }

  const groups = undoGroups(plan.files);
  const doubted = groups.filter(({ doubt }) => doubt);
  const ownSkips = plan.files.filter(({ path, doubt }) => !doubt && skipped.has(path)).map(({ path }) => path);
  return (
    <>
      {plan.incomplete && <Callout tone="warn">{INCOMPLETE}</Callout>}
      {plan.unrecorded && <Callout tone="warn">{unrecordedWarning(plan.unrecorded)}</Callout>}
      <div className="max-h-[42dvh] divide-y divide-line overflow-y-auto rounded-lg border border-line empty:hidden">
        {groups.map(({ command, doubt, files }) => {
          const choices = files.filter(canTick);
          const isWhole = choices.every(isTicked);
          const heading = command ?? (doubt && DOUBTS[doubt]);
          return (
            <section key={heading ?? ""} aria-label={heading}>
              {heading && (
                <div className="flex items-center gap-3 bg-wash px-3 py-2 text-xs">
                  <p className="line-clamp-3 min-w-0 flex-1 wrap-anywhere">
                    {command && <span className="text-muted">While this ran: </span>}
                    <span className={command ? "code" : undefined}>{heading}</span>
                  </p>
                  {choices.length > 0 && (
                    <Button onClick={() => tick(choices, !isWhole)}>
                      {isWhole ? "Leave" : "Include"} {countFiles(choices.length)}
                    </Button>
                  )}
                </div>
              )}
              <ul className="divide-y divide-line">
                {files.map((file) => (
                  <Row key={file.path} file={file} isTicked={isTicked(file)} onTick={(on) => tick([file], on)} />
                ))}
              </ul>
            </section>
          );
        })}
        {plan.more > 0 && <p className="px-3 py-2 text-sm text-muted">And {countFiles(plan.more)} more.</p>}
      </div>
      {(doubted.length > 1 || (plan.more > 0 && (pickAll || plan.left > skip.length))) && (
        <Checkbox checked={pickAll} onChecked={(on) => onSelect({ pickAll: on, skip: ownSkips })}>
          Include all that may be someone else's work
        </Checkbox>
      )}
    </>
  );
}

function canTick({ action, reason }: UndoFile): boolean {
  return !reason && action !== "none";
}

function Row({ file, isTicked, onTick }: { file: UndoFile; isTicked: boolean; onTick(on: boolean): void }) {
  const { path, action, doubt, command, reason, patch } = file;
  return (
    <li className="px-3 text-xs">
      <label className="flex items-center gap-2.5 py-2 pointer-coarse:min-h-11">
        <input
          type="checkbox"
          aria-label={path}
          className="size-4 shrink-0 accent-accent-fill"
          checked={isTicked}
          disabled={!canTick(file)}
          onChange={() => onTick(!isTicked)}
        />
        <span className="min-w-0 flex-1 wrap-anywhere">
          <span className="code">
            <FileName {...file} />
          </span>
          {command && doubt && !reason && <span className="block text-warn">{DOUBTS[doubt]}</span>}
        </span>
        <span className={action === "conflict" ? "font-medium text-danger" : "text-muted"}>{ACTIONS[action]}</span>
      </label>
      {reason && <p className="pb-2 text-muted">{reason} It is left as it is.</p>}
      {patch && (
        <details className="pb-2">
          <summary className="py-1 text-accent">What has changed since</summary>
          <div className="well">
            <CodeLines path={path} lines={numberedLines(patch)} />
          </div>
        </details>
      )}
    </li>
  );
}
