import { useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useClient, useConnection } from "../connection/context.ts";
import { FolderPicker } from "../new-chat/folder-picker.tsx";
import { withTilde } from "../text/paths.ts";
import { Checkbox } from "../ui/checkbox.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";

/** Asks where a chat's folder is now, and then sends the prompt that failed for want of it. */
export default function MoveDialog({ chat, onClose }: { chat: Chat; onClose(): void }) {
  const client = useClient();
  const home = useConnection().host?.homeFolder ?? "";
  const old = chat.worktree?.source ?? chat.cwd;
  const parent = withTilde(home, old.replace(/(?<=.)[\\/][^\\/]*$/, ""));
  const [path, setPath] = useState(parent);
  const [withOthers, setWithOthers] = useState(true);
  const retries = chat.failure?.cause === "folder";

  async function move() {
    await client.call("chat/move", { chat: chat.id, path: path.trim(), alone: !withOthers });
    if (retries) await client.call("chat/retry", { chat: chat.id });
  }

  return (
    <ConfirmDialog
      label="Where is the folder now?"
      confirm={retries ? "Move and retry" : "Move"}
      blocked={!path.trim() || path === parent}
      onConfirm={move}
      onClose={onClose}
    >
      <p className="text-sm text-muted wrap-anywhere">It was at {withTilde(home, old)}. No files are moved.</p>
      <FolderPicker path={path} recent={[]} home={home} onPath={setPath} />
      <Checkbox checked={withOthers} onChecked={setWithOthers}>
        Also move the other chats of that folder
      </Checkbox>
    </ConfirmDialog>
  );
}
