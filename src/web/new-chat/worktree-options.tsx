import { GitBranch } from "lucide-react";
import { behindText, type StartingPoints } from "../../protocol/project-start.ts";
import { Button } from "../ui/button.tsx";
import { Picker } from "../ui/picker.tsx";
import { TextInput } from "../ui/text-field.tsx";

/** The worktree gets the pull request `pr`, as typed, or the branch `existing`. Otherwise a new one called `name` starts from `base`. */
export type WorktreeChoice = { base?: string; name?: string; existing?: string; pr?: string };

/** No branch can have this name. */
const PULL_REQUEST = "pull request";

type Props = { points: StartingPoints; choice: WorktreeChoice; onChoice(choice: WorktreeChoice): void };

export default function WorktreeOptions({ points, choice, onChoice }: Props) {
  const { branches, workspaces, root } = points;
  const { base, name = "", existing, pr } = choice;
  const current = workspaces.find(({ path }) => path === root)?.branch;
  const start = pr !== undefined ? undefined : branches.find((branch) => branch.name === (existing ?? base ?? current));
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
        value={pr === undefined ? (existing ?? null) : PULL_REQUEST}
        fallback={existing ?? ""}
        options={[{ value: null, name: "New branch" }, { value: PULL_REQUEST, name: "Pull request" }, ...toCheckOut]}
        onPick={(next) =>
          onChoice(next === PULL_REQUEST ? { base, name, pr: "" } : { base, name, existing: next ?? undefined })
        }
      />
      {pr !== undefined && (
        <TextInput
          label="Pull request number"
          placeholder="Its number"
          inputMode="numeric"
          className="w-32 py-1 text-sm"
          value={pr}
          onValue={(next) => onChoice({ ...choice, pr: next })}
        />
      )}
      {!existing && pr === undefined && (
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
          {!existing && <Button onClick={() => onChoice({ ...choice, base: upstream })}>Start from {upstream}</Button>}
        </p>
      )}
    </fieldset>
  );
}
