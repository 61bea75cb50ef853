import { useState } from "react";
import { useHomeFolder } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { FolderPicker } from "../new-chat/folder-picker.tsx";
import { withTilde } from "../text/paths.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/use-action.ts";
import { Panel } from "./panel.tsx";
import { RemovableList } from "./removable-list.tsx";

type Props = {
  folders: string[];
  onAdd(path: string): Promise<unknown>;
  onRemove(path: string): Promise<unknown>;
  onClose(): void;
};

export default function FoldersPanel({ folders, onAdd, onRemove, onClose }: Props) {
  const home = useHomeFolder();
  const action = useAction();
  const [path, setPath] = useState("");
  return (
    <Panel label="Extra folders" onClose={onClose}>
      <p className="text-muted">
        The agent works in these as it does in the chat's own folder, under the same mode. Changes and Undo do not cover
        them.
      </p>
      <RemovableList items={folders} label={(folder) => withTilde(home, folder)} verb="Remove" onRemove={onRemove} />
      {useMay("person") ? (
        <form
          className="space-y-3"
          onSubmit={async (event) => {
            event.preventDefault();
            if (path.trim() && (await action.run(() => onAdd(path.trim())))) setPath("");
          }}
        >
          <FolderPicker path={path} recent={[]} home={home} onPath={setPath} />
          <ActionError action={action} />
          <div className="flex justify-end">
            <Button type="submit" look="primary" disabled={!path.trim() || action.busy}>
              Add this folder
            </Button>
          </div>
        </form>
      ) : (
        <p className="text-muted">Adding a folder needs the Full role.</p>
      )}
    </Panel>
  );
}
