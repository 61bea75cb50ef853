import { countCommits, type DiscardPreview, losesWork } from "../../protocol/branch.ts";
import { countFiles } from "../../protocol/changes.ts";
import { useClient } from "../connection/context.ts";
import { navigate } from "../shell/route.tsx";
import { Exact } from "../text/exact.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useLossPreview } from "../ui/use-loss-preview.ts";
import { useSteady } from "../ui/use-steady.ts";

/** Shows what would be lost with the worktree and its branch, and then removes exactly that. */
export default function DiscardDialog({ chat, onClose }: { chat: string; onClose(): void }) {
  const client = useClient();
  const { preview, loading, confirm } = useLossPreview(() => client.call("discard/preview", { chat }));

  async function discard() {
    if (await confirm((expect) => client.call("discard/run", { chat, expect }))) navigate("/");
  }

  const isSteady = useSteady(preview?.digest ?? "");
  const loses = !!preview && losesWork(preview);
  const verb = preview?.merged && !loses ? "Clean up" : "Discard";
  return (
    <ConfirmDialog
      low
      label={preview ? `${verb} this worktree?` : "Remove this worktree?"}
      confirm={preview ? verb : "Remove"}
      danger={loses}
      blocked={!preview || (loses && !isSteady)}
      onConfirm={discard}
      onClose={onClose}
    >
      {loading.busy && <Spinner />}
      <ActionError action={loading} />
      {preview && <Losses preview={preview} />}
    </ConfirmDialog>
  );
}

export function Losses({ preview }: { preview: DiscardPreview }) {
  const { branch, keptBranch, merged, commits, uncommitted, ignored, counts, chats } = preview;
  return (
    <div className="space-y-3 text-sm wrap-anywhere">
      <p className="text-muted">
        {branch ? `The worktree and its branch ${branch} are removed` : "The worktree is removed"}, and{" "}
        {chats.length > 1 ? `its ${chats.length} chats are` : "the chat is"} archived.
        {keptBranch && ` The branch ${keptBranch} stays.`}
      </p>
      {losesWork(preview) ? (
        <>
          <p className="font-medium text-danger">This is lost:</p>
          <div className="max-h-[40dvh] space-y-3 overflow-y-auto">
            <List
              title={`${countCommits(counts.commits)} that no other branch has`}
              count={counts.commits}
              lines={commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`)}
            />
            <List
              title={`Uncommitted changes in ${countFiles(counts.uncommitted)}`}
              count={counts.uncommitted}
              lines={uncommitted}
            />
            <List title={`${countFiles(counts.ignored)} that git ignores`} count={counts.ignored} lines={ignored} />
          </div>
        </>
      ) : (
        <p>{merged ? "All its work is merged, so nothing is lost." : "Nothing is lost."}</p>
      )}
    </div>
  );
}

function List({ title, count, lines }: { title: string; count: number; lines: string[] }) {
  if (!count) return null;
  return (
    <section className="space-y-1">
      <h3>{title}</h3>
      <ul className="well code px-3 py-2">
        {lines.map((line) => (
          <li key={line}>
            <Exact text={line.replaceAll("\n", "␊")} />
          </li>
        ))}
        {count > lines.length && <li className="text-muted">and {(count - lines.length).toLocaleString("en")} more</li>}
      </ul>
    </section>
  );
}
