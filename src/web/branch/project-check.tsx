import { useState } from "react";
import type { ProjectCommand } from "../../protocol/project-commands.ts";
import CommandsDialog from "../commands/commands-dialog.tsx";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { Exact } from "../text/exact.tsx";

/** Finds the check of the project at `path`. The caller draws `editor` outside any form of its own. */
export function useProjectCheck(path: string) {
  const client = useClient();
  const mayEdit = useMay("person");
  const [isEditing, setEditing] = useState(false);
  const { value, error, refresh } = useQuery("commands/get", { path });
  const command = value?.commands.find(({ name }) => name === "check");
  return {
    isKnown: !!value,
    error,
    command,
    /** This accepts the text that is on screen, and is refused if the project has another by now. */
    async accept() {
      if (command && !command.acceptedBy)
        await client.call("commands/accept", { path, seen: { check: command.text } }).finally(refresh);
    },
    edit: mayEdit ? () => setEditing(true) : undefined,
    editor: isEditing && <CommandsDialog path={path} onClose={() => setEditing(false)} />,
  };
}

export function CheckCommand({ command }: { command: ProjectCommand }) {
  return (
    <>
      <p className="well code max-h-[20dvh] overflow-y-auto px-3 py-2 whitespace-pre-wrap wrap-anywhere">
        <Exact text={command.text} />
      </p>
      {!command.acceptedBy && (
        <p className="text-sm text-warn">This is from reins.json, and nobody has accepted it yet.</p>
      )}
    </>
  );
}
