import { Pencil, SquareArrowOutUpRight } from "lucide-react";
import { useState } from "react";
import { useIsOnHost } from "../connection/own-machine.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { editorLinks } from "./editor-links.ts";

const ActionMenu = onDemand(() => import("../ui/action-menu.tsx"));

type Props = { file: string; line?: number; onEdit?(): void };

/** `file` is the full path of a file or a folder on the host. */
export function FileActions({ file, line, onEdit }: Props) {
  const isOnHost = useIsOnHost();
  const [trigger, setTrigger] = useState<HTMLElement>();
  const editors = editorLinks(file, line).map(({ name, url }) => ({ name, run: () => location.assign(url) }));
  return (
    <div className="ml-auto flex items-center">
      <CopyButton text={file} label="Copy path" />
      {isOnHost && (
        <Button
          look="quiet"
          aria-haspopup="menu"
          aria-expanded={!!trigger}
          onClick={(event) => setTrigger(event.currentTarget)}
        >
          <SquareArrowOutUpRight className="size-3.5" />
          Open in editor
        </Button>
      )}
      {onEdit && (
        <Button look="quiet" onClick={onEdit}>
          <Pencil className="size-3.5" />
          Edit
        </Button>
      )}
      {trigger && (
        <ActionMenu label="Open in editor" groups={[editors]} trigger={trigger} onClose={() => setTrigger(undefined)} />
      )}
    </div>
  );
}
