import { GitFork, type LucideIcon, Pencil, Undo2 } from "lucide-react";
import { createContext, use } from "react";
import type { UserBody } from "../../protocol/item.ts";
import { TurnChanges } from "../changes/entry-points.tsx";

export type Rewinding = { prompt: UserBody; edit: boolean };

/** Absent for turns that can only be read. */
export const TurnActions = createContext<{ fork(at: string): void; rewind(what: Rewinding): void } | undefined>(
  undefined,
);

export function PromptActions({ prompt }: { prompt: UserBody }) {
  const actions = use(TurnActions);
  if (!actions) return <TurnChanges prompt={prompt.id} />;
  return (
    <>
      <TurnChanges prompt={prompt.id} />
      <TurnButton Icon={Pencil} name="Edit" onClick={() => actions.rewind({ prompt, edit: true })} />
      <TurnButton Icon={Undo2} name="Rewind" onClick={() => actions.rewind({ prompt, edit: false })} />
    </>
  );
}

export function ForkButton({ at }: { at: string }) {
  const actions = use(TurnActions);
  return actions && <TurnButton Icon={GitFork} name="Fork from here" onClick={() => actions.fork(at)} />;
}

function TurnButton({ Icon, name, onClick }: { Icon: LucideIcon; name: string; onClick(): void }) {
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex h-7 items-center gap-1.5 rounded-lg px-2 text-xs text-muted transition hover:bg-wash hover:text-ink pointer-coarse:h-9"
    >
      <Icon className="size-3" />
      {name}
    </button>
  );
}
