import { GitCommitHorizontal, Undo2 } from "lucide-react";
import { useState } from "react";
import type { GitView as View } from "../../protocol/review.ts";
import { useBranchState } from "../branch/use-branch-state.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { AskForOpinion, Opinions } from "../opinions/opinions.tsx";
import { PanelFooter } from "../side-panel/panel-frame.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import type { FilePart } from "./file-card.tsx";
import { FileList, type ViewProps } from "./file-list.tsx";
import { GitCommitDialog, RestoreDialog, RevertDialog } from "./git-dialogs.tsx";
import { useLiveWorkspace } from "./use-live-workspace.ts";
import { useOpenedCommit } from "./use-opened-commit.ts";

type Asking = { kind: "commit"; part?: FilePart } | { kind: "revert"; part: FilePart } | { kind: "restore" };

/** Shows how the workspace differs from the last commit or from its base, whoever changed it. */
export function GitView({ view, opensCommit, footer, ...shared }: ViewProps & { view: View; opensCommit: boolean }) {
  const { chat } = shared;
  const mayCommit = useMay("answer");
  const mayRevert = useMay("person");
  useLiveWorkspace(chat.id);
  const source = { chat: chat.id, view };
  const { value: changes, error } = useQuery("review/list", source);
  const state = useBranchState(chat, view === "branch").value;
  const canCommit = !!(view === "branch" ? state?.uncommitted : changes?.files.length);
  const reverts = useQuery("review/reverts", mayRevert ? { chat: chat.id } : undefined).value ?? [];
  const [asked, setAsked] = useState<Asking>();
  const [done, setDone] = useState<string>();
  const asking: Asking | undefined = opensCommit ? { kind: "commit" } : asked;
  const uncommitted = useQuery(
    "review/list",
    asking?.kind === "commit" ? { ...source, view: "uncommitted" } : undefined,
  );
  const openedCommit = useOpenedCommit(view);
  const dialog = opensCommit
    ? { chat, ...openedCommit }
    : { chat, onDone: setDone, onClose: () => setAsked(undefined) };
  const against = view === "branch" ? `where it left ${changes?.base}` : "its last commit";

  return (
    <>
      <FileList
        key={view}
        {...shared}
        source={source}
        changes={changes}
        prefix={changes?.prefix}
        isLoading={!changes && !error}
        onCommit={mayCommit && view === "uncommitted" ? (part) => setAsked({ kind: "commit", part }) : undefined}
        onRevert={mayRevert ? (part) => setAsked({ kind: "revert", part }) : undefined}
      >
        {error && <Callout tone="info">{error}</Callout>}
        {changes && (
          <div className="flex flex-wrap items-center justify-between gap-2">
            <p className="flex-1 basis-40 text-sm text-muted wrap-anywhere">
              {view === "branch" && changes.base === changes.branch
                ? `What is not yet pushed or committed on ${changes.branch}`
                : `${changes.branch || "This checkout"} as it is now, against ${against}`}
            </p>
            {view === "branch" && mayCommit && !chat.reviews && changes.files.length > 0 && (
              <AskForOpinion chat={chat} />
            )}
          </div>
        )}
        {shared.comments && <Opinions chat={chat} comments={shared.comments} />}
      </FileList>
      {footer ??
        (mayCommit && (
          <PanelFooter status={done ?? (changes?.files.length ? "Choose a line to comment on it." : undefined)}>
            {reverts.length > 0 && (
              <Button onClick={() => setAsked({ kind: "restore" })}>
                <Undo2 className="size-4" />
                Put back…
              </Button>
            )}
            <Button look="primary" disabled={!canCommit} onClick={() => setAsked({ kind: "commit" })}>
              <GitCommitHorizontal className="size-4" />
              Commit…
            </Button>
          </PanelFooter>
        ))}
      {asking?.kind === "commit" && uncommitted.value && (
        <GitCommitDialog {...dialog} changes={uncommitted.value} part={asking.part} />
      )}
      {asking?.kind === "revert" && <RevertDialog {...dialog} view={view} part={asking.part} />}
      {asking?.kind === "restore" && <RestoreDialog {...dialog} reverts={reverts} />}
    </>
  );
}
