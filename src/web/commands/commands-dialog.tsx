import { useState } from "react";
import type { CommandTexts } from "../../protocol/project-commands.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { RoleGate, RoleNote } from "../connection/role-gate.tsx";
import { useQuery } from "../connection/use-query.ts";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { TextArea } from "../ui/text-field.tsx";
import { commandLabel } from "./command-list.tsx";

const HINTS = {
  setup: "Runs in each new worktree, before the agent starts.",
  check: "Says whether work is good.",
  teardown: "Runs before a worktree is removed.",
};
const SERVER_HINT = "Starts from the Servers tab, with a port as $PORT.";

type Props = { path: string; onSaved?(): Promise<unknown>; onClose(): void };

/** Edits a project's commands. What differs from `reins.json` is kept in Reins, and the file is never written. */
export default function CommandsDialog({ path, onSaved, onClose }: Props) {
  const client = useClient();
  const mayEdit = useMay("person");
  const { value: project, error, refresh } = useQuery("commands/get", { path });
  const [edits, setEdits] = useState<CommandTexts>({});
  const [editedFiles, setEditedFiles] = useState<string>();
  const current = new Map(project?.commands.map((command) => [command.name, command]));
  const changes = { ...project?.offer?.commands, ...edits };
  const files = editedFiles ?? (project?.offer ?? project)?.include.join("\n") ?? "";
  const unedited = [...current.values()].filter(({ name }) => !(name in edits));
  const servers = [...current.keys()]
    .filter((name) => !(name in HINTS))
    .map((name): [string, string] => [name, SERVER_HINT]);

  async function save() {
    const seen = Object.fromEntries(unedited.filter((each) => !each.acceptedBy).map(({ name, text }) => [name, text]));
    await client.call("commands/accept", { path, seen }).finally(refresh);
    const include = files.split("\n").flatMap((line) => line.trim().replace(/^\.\//, "") || []);
    await client.call("commands/save", { path, changes, include });
    await onSaved?.();
  }

  return (
    <ConfirmDialog
      label="Project commands"
      confirm={unedited.some(({ acceptedBy }) => !acceptedBy) ? "Accept and save" : "Save"}
      blocked={!project || !mayEdit}
      onConfirm={save}
      onClose={onClose}
    >
      {error && <Callout tone="danger">{error}</Callout>}
      {!mayEdit && <RoleNote action="change them" />}
      {project && (
        <RoleGate needs="person">
          <div className="mb-3 space-y-3">
            {[...Object.entries(HINTS), ...servers].map(([name, hint]) => (
              <Field
                key={name}
                label={commandLabel(name)}
                hint={
                  current.get(name)?.source === "file"
                    ? `${hint} It is from reins.json; an edit is kept in Reins.`
                    : hint
                }
                value={changes[name] ?? current.get(name)?.text ?? ""}
                onValue={(text) => setEdits({ ...edits, [name]: text })}
              />
            ))}
            <Field
              label="Files to copy"
              hint="Ignored files that a new worktree gets, one on each line, beside those in .worktreeinclude."
              value={files}
              onValue={setEditedFiles}
            />
          </div>
        </RoleGate>
      )}
    </ConfirmDialog>
  );
}

function Field({ hint, ...props }: { label: string; hint: string; value: string; onValue(value: string): void }) {
  return (
    <div className="space-y-1 text-sm">
      <p className="font-medium">{props.label}</p>
      <TextArea {...props} className="field code" spellCheck={false} autoCapitalize="off" autoCorrect="off" />
      <p className="text-xs text-muted">{hint}</p>
    </div>
  );
}
