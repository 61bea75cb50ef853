import { type ReactNode, useState } from "react";
import type { ProjectCommands } from "../../protocol/project-commands.ts";
import { useClient } from "../connection/context.ts";
import { roleNote, useRole } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { useAction } from "../ui/use-action.ts";
import { CommandList } from "./command-list.tsx";
import CommandsDialog from "./commands-dialog.tsx";

/** `onAccepted` follows a yes, and `extra` is one more way out. */
type Props = { path: string; onAccepted?(): Promise<unknown>; extra?: ReactNode };

export function unaccepted({ commands }: ProjectCommands) {
  return Object.fromEntries(commands.filter(({ acceptedBy }) => !acceptedBy).map(({ name, text }) => [name, text]));
}

/** Offers guessed commands the first time, and asks about any of the project's own that nobody has accepted. */
export default function CommandsQuestion({ path, onAccepted, extra }: Props) {
  const client = useClient();
  const action = useAction();
  const role = useRole();
  const [isEditing, setEditing] = useState(false);
  const { value: project, error, refresh } = useQuery("commands/get", { path });
  if (error) {
    return (
      <Callout tone="danger" actions={<Button onClick={refresh}>Check again</Button>}>
        {error}
      </Callout>
    );
  }
  if (!project) return null;
  const { offer } = project;
  const seen = unaccepted(project);
  if (offer ? role !== "full" : !Object.keys(seen).length) return null;

  async function accept() {
    if (offer) await client.call("commands/save", { path, changes: offer.commands, include: offer.include });
    // If the text has changed meanwhile, this is refused, and the new text takes its place.
    else await client.call("commands/accept", { path, seen }).finally(refresh);
    await onAccepted?.();
  }
  const decline = () => client.call("commands/save", { path, changes: {} });

  return (
    <>
      <Callout tone={offer ? "info" : "warn"}>
        <p className="font-medium">
          {offer ? "Get each new worktree ready to work in?" : "Run this project's commands?"}
        </p>
        {!offer && <p>They are in its reins.json, and nobody has accepted this text yet.</p>}
        <CommandList commands={offer?.commands ?? seen} files={offer?.include} />
        {role !== "full" && <p className="text-muted">{roleNote(role, "accept them")}</p>}
        <fieldset disabled={action.busy} className="flex flex-wrap justify-end gap-2 pt-1">
          {extra}
          {offer && (
            <Button look="quiet" onClick={() => action.run(decline)}>
              No thanks
            </Button>
          )}
          {role === "full" && <Button onClick={() => setEditing(true)}>Edit…</Button>}
          <Button look="primary" disabled={role !== "full"} onClick={() => action.run(accept)}>
            {offer ? "Use these" : "Accept"}
          </Button>
        </fieldset>
      </Callout>
      <ActionError action={action} />
      {isEditing && <CommandsDialog path={path} onSaved={onAccepted} onClose={() => setEditing(false)} />}
    </>
  );
}
