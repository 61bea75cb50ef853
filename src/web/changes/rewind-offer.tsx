import { useEffect } from "react";
import type { UndoSelection } from "../../protocol/changes.ts";
import { Callout } from "../ui/callout.tsx";
import { UndoPreview, useUndoPreview } from "./undo-preview.tsx";

export type RewindUndo = UndoSelection & { expect: string };

type Props = { chat: string; turn: string; attempts: number; onChoice(undo: RewindUndo | undefined): void };

/** What a rewind would undo. It is looked at again after each of the `attempts` that was refused. */
export default function RewindOffer({ chat, turn, attempts, onChoice }: Props) {
  const { plan, shown, error, selection, select, refresh } = useUndoPreview({ chat, turn, onward: true });
  useEffect(() => onChoice(plan && { ...selection, expect: plan.digest }), [plan]);
  useEffect(() => void (attempts && refresh()), [attempts]);
  if (error) return <Callout tone="danger">{error}</Callout>;
  if (shown && !shown.files.length) return <p className="text-sm text-muted">These turns changed no files.</p>;
  return shown && <UndoPreview plan={shown} selection={selection} onSelect={select} />;
}
