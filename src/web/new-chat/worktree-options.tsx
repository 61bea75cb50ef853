import { GitBranch } from "lucide-react";
import { behindText, type StartingPoints } from "../../protocol/project-start.ts";
import { Button } from "../ui/button.tsx";
import { Picker } from "../ui/picker.tsx";
import { TextInput } from "../ui/text-field.tsx";

/** `existing` is a branch to check out. Without it, a new one called `name` starts from `base`. */
export type WorktreeChoice = { base?: string; name?: string; existing?: string };

type Props = { points: StartingPoints; choice: WorktreeChoice; onChoice(choice: WorktreeChoice): void };

export default function WorktreeOptions({ points, choice, onChoice }: Props) {
  const { branches, workspaces, root } = points;
  const { base, name = "", existing } = choice;
  const current = workspaces.find(({ path }) => path === root)?.branch;
  const start = branches.find((branch) => branch.name === (existing ?? base ?? current));
  const upstream = start?.behind?.upstream;
  const hasLocalTwin = (remote: string) => branches.some((each) => each.name === remote.replace(/^[^/]*\//, ""));
  const toCheckOut = branches
    .filter((branch) => !branch.checkedOutAt && !(branch.isRemote && hasLocalTwin(branch.name)))
    .map((branch) => ({ value: branch.name, name: branch.name }));
  const bases = branches
    .filter((branch) => branch.name !== current)
    .map((branch) => ({ value: branch.name, name: branch.name, line: behindText(branch) }));
  return (
    <fieldset aria-label="Worktree" className="flex min-w-0 flex-wrap items-center gap-1">
      <Picker
        label="Branch"
        icon={<GitBranch className="size-3.5 shrink-0" />}
        value={existing ?? null}
        fallback={existing ?? ""}
        options={[{ value: null, name: "New branch" }, ...toCheckOut]}
        onPick={(next) => onChoice({ ...choice, existing: next ?? undefined })}
      />
      {!existing && (
        <>
          <Picker
            label="Base"
            icon={<span className="font-normal">from</span>}
            value={base === current ? null : (base ?? null)}
            fallback={base ?? ""}
            options={[{ value: null, name: current ?? "The current commit", line: "Checked out now" }, ...bases]}
            onPick={(next) => onChoice({ ...choice, base: next ?? undefined })}
          />
          <TextInput
            label="Branch name"
            placeholder="Named after the task"
            autoCapitalize="off"
            spellCheck={false}
            className="min-w-44 flex-1 py-1 text-sm"
            value={name}
            onValue={(next) => onChoice({ ...choice, name: next })}
          />
        </>
      )}
      {start && upstream && (
        <p role="status" className="flex w-full flex-wrap items-center gap-x-2 px-2 text-sm text-warn wrap-anywhere">
          {behindText(start)}
          {!existing && (
            <Button look="quiet" onClick={() => onChoice({ ...choice, base: upstream })}>
              Start from {upstream}
            </Button>
          )}
        </p>
      )}
    </fieldset>
  );
}
