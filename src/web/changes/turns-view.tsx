import { GitCommitHorizontal, Redo2, Undo2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { type ChangedTurn, INCOMPLETE, undoneLabel } from "../../protocol/changes.ts";
import { isUncommitted } from "../../protocol/commit.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { PanelFooter } from "../side-panel/panel-frame.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { CommitDialog } from "./commit-dialog.tsx";
import { FileList, type ViewProps } from "./file-list.tsx";
import { openReview } from "./open-review.ts";
import { UndoDialog } from "./undo-dialog.tsx";
import { useOpenedCommit } from "./use-opened-commit.ts";

type Props = ViewProps & { turns: ChangedTurn[]; turn?: string; opensCommit: boolean };

/** Shows what the chat's turns changed, as Reins recorded it. */
export function TurnsView({ turns, turn, opensCommit, footer, ...shared }: Props) {
  const { chat } = shared;
  const client = useClient();
  const mayAct = useMay("answer");
  const [asking, setAsking] = useState<"undo" | "redo" | "commit">();
  const [done, setDone] = useState<string>();
  const scope = { chat: chat.id, turn };
  const { value: changes, error, refresh: refreshList } = useQuery("changes/list", scope);
  const commit = useQuery("changes/previewCommit", opensCommit || (mayAct && turns.length) ? scope : undefined);
  const canCommit = commit.error ? false : commit.value?.files.some(isUncommitted);
  const openedCommit = useOpenedCommit("turns");
  useEffect(() => {
    // What is left is not the chat's, so the person gets to look at it first.
    if (opensCommit && canCommit === false) openReview({ view: "uncommitted" });
  }, [opensCommit, canCommit]);
  const refresh = () => {
    refreshList();
    commit.refresh();
  };
  const asked = useRef(turns);
  useEffect(() => {
    if (asked.current !== turns) refresh();
    asked.current = turns;
  });
  const target = turn ? turns.find((each) => each.turn === turn) : turns.at(-1);
  const dialog = { chat, onDone: setDone, onClose: () => setAsking(undefined) };
  const hint = target?.cutShort
    ? "An undo or redo was cut short. Run either again."
    : "Choose a line to comment on it.";

  return (
    <>
      <FileList
        {...shared}
        source={scope}
        changes={changes?.unavailable ? undefined : changes}
        isLoading={!changes && !error}
        commitStates={new Map(commit.value?.files.map(({ path, state }) => [path, state]))}
      >
        {turns.length > 0 && (
          <select
            aria-label="Turn"
            value={turn ?? ""}
            onChange={(event) => {
              openReview({ view: "turns", turn: event.target.value || undefined });
              setDone(undefined);
            }}
            className="field h-8 w-full truncate py-0 text-sm pointer-coarse:h-11"
          >
            <option value="">The whole chat</option>
            {turns.map((each, index) => (
              <option key={each.turn} value={each.turn}>
                {index + 1}. {each.title}
                {undoneLabel(each) && ` (${undoneLabel(each)})`}
              </option>
            ))}
          </select>
        )}
        {error && <Callout tone="danger">{error}</Callout>}
        {commit.error && !error && <Callout tone="info">Nothing can be committed now. {commit.error}</Callout>}
        {changes?.unavailable && (
          <Callout tone="info">Changes are not recorded here, and undo is unavailable. {changes.unavailable}</Callout>
        )}
        {changes?.incomplete && <Callout tone="warn">{INCOMPLETE}</Callout>}
      </FileList>
      {footer ??
        (mayAct && target && (
          <PanelFooter status={done ?? hint}>
            {target.undone > 0 && (
              <Button onClick={() => setAsking("redo")}>
                <Redo2 className="size-4" />
                Redo…
              </Button>
            )}
            {target.undone - target.cutShort < target.files && (
              <Button onClick={() => setAsking("undo")}>
                <Undo2 className="size-4" />
                {turn ? "Undo turn…" : "Undo last turn…"}
              </Button>
            )}
            <Button look="primary" disabled={!canCommit} onClick={() => setAsking("commit")}>
              <GitCommitHorizontal className="size-4" />
              Commit…
            </Button>
          </PanelFooter>
        ))}
      {(asking === "commit" || (opensCommit && canCommit)) && commit.value && (
        <CommitDialog
          {...dialog}
          {...(opensCommit && openedCommit)}
          preview={commit.value}
          isPartial={!!turn}
          reload={() => client.call("changes/previewCommit", scope)}
          send={({ digest }, files, message) =>
            client
              .call("changes/commit", { ...scope, message, paths: files.map(({ path }) => path), expect: digest })
              .finally(refresh)
          }
        >
          <p className="text-sm text-muted">
            Only the lines shown in Review are committed. Your other edits, staged or not, stay as they are.
          </p>
        </CommitDialog>
      )}
      {(asking === "undo" || asking === "redo") && target && (
        <UndoDialog {...dialog} turn={target.turn} redo={asking === "redo"} />
      )}
    </>
  );
}
