import { useMemo, useState } from "react";
import { countFiles } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import {
  type FileChoice,
  type GitChanges,
  type GitView,
  REVERT_KEPT_DAYS,
  type Revert,
} from "../../protocol/review.ts";
import { useClient } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { CodeLines } from "./code-lines.tsx";
import { CommitDialog } from "./commit-dialog.tsx";
import { Counts, FileName, type FilePart } from "./file-card.tsx";
import { numberedLines } from "./lines.ts";

type Props = { chat: Chat; onDone(text: string): void; onClose(): void };

const OUTCOMES = {
  added: "The file is deleted.",
  deleted: "The file comes back.",
  renamed: "The file gets its old name and content back.",
  modified: "These changes are taken out of the file.",
};

function choiceOf({ file: { path, version }, hunk }: FilePart): FileChoice {
  return { path, version, hunks: hunk && [hunk.index] };
}

/** Commits one `part`, or else whichever of the uncommitted files are ticked. */
export function GitCommitDialog({ changes, part, ...props }: Props & { changes: GitChanges; part?: FilePart }) {
  const client = useClient();
  const chat = props.chat.id;
  const previewOf = (all: GitChanges) => ({
    ...all,
    more: part ? 0 : all.more,
    files: (part ? [part.file] : all.files).map((file) => ({ ...file, state: "ready" as const })),
  });
  return (
    <CommitDialog
      {...props}
      preview={previewOf(changes)}
      isPartial={!!part}
      confirm={part?.hunk && "Commit these lines"}
      reload={async () => previewOf(await client.call("review/list", { chat, view: "uncommitted" }))}
      send={({ head, branch }, files, message) => {
        const chosen = files.map((file) => choiceOf({ file, hunk: part?.hunk }));
        return client.call("review/commit", { chat, head, branch, message, files: chosen });
      }}
    >
      {part?.hunk && <PatchPreview path={part.file.path} patch={part.hunk.patch} />}
    </CommitDialog>
  );
}

export function RevertDialog({ chat, view, part, onDone, onClose }: Props & { view: GitView; part: FilePart }) {
  const client = useClient();
  const { file, hunk } = part;
  const needsPatch = !hunk && file.content === "text";
  const { path, version } = file;
  const { value, error } = useQuery("review/patch", needsPatch ? { chat: chat.id, view, path, version } : undefined);
  const patch = hunk?.patch ?? value?.patch;
  async function revert() {
    await client.call("review/revert", { chat: chat.id, view, files: [choiceOf(part)] });
    onDone(hunk ? "Reverted the lines." : "Reverted the file.");
  }
  return (
    <ConfirmDialog
      danger
      label={hunk ? "Revert these lines" : "Revert this file"}
      confirm="Revert"
      blocked={needsPatch && !value}
      onConfirm={revert}
      onClose={onClose}
    >
      <p className="code flex justify-between gap-2 wrap-anywhere">
        <span>
          <FileName {...file} />
        </span>
        <Counts {...file} />
      </p>
      {patch && <PatchPreview path={path} patch={patch} />}
      {value?.clipped && <p className="text-sm text-warn">The rest is too long to show, and is reverted too.</p>}
      {error && <p className="text-sm text-danger">{error}</p>}
      <p className="text-sm text-muted">
        {OUTCOMES[file.status]} You can undo that with Put back, for {REVERT_KEPT_DAYS} days.
      </p>
    </ConfirmDialog>
  );
}

export function RestoreDialog({ chat, reverts, onDone, onClose }: Props & { reverts: Revert[] }) {
  const client = useClient();
  const [chosen, setChosen] = useState(reverts[0]?.id ?? "");
  async function restore() {
    const { paths } = await client.call("review/restore", { chat: chat.id, id: chosen });
    onDone(`Put back the changes to ${countFiles(paths.length)}.`);
  }
  return (
    <ConfirmDialog label="Put back what was reverted" confirm="Put back" onConfirm={restore} onClose={onClose}>
      <div className="max-h-[40dvh] divide-y divide-line overflow-y-auto rounded-lg border border-line">
        {reverts.map(({ id, at, paths }) => (
          <label key={id} className="flex items-center gap-2.5 px-3 py-2 pointer-coarse:min-h-11">
            <input
              type="radio"
              name="revert"
              className="size-4 shrink-0 accent-accent-fill"
              checked={id === chosen}
              onChange={() => setChosen(id)}
            />
            <span className="code min-w-0 flex-1 wrap-anywhere">
              <FileName path={paths.join(", ")} />
            </span>
            <span className="text-xs text-muted">
              {new Date(at).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" })}
            </span>
          </label>
        ))}
      </div>
      <p className="text-sm text-muted">
        Later edits to other lines stay. If the same lines have changed, nothing is written.
      </p>
    </ConfirmDialog>
  );
}

function PatchPreview({ path, patch }: { path: string; patch: string }) {
  const lines = useMemo(() => numberedLines(patch), [patch]);
  return (
    <div className="max-h-[35dvh] overflow-y-auto rounded-lg border border-line">
      <CodeLines path={path} lines={lines} />
    </div>
  );
}
