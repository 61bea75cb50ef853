import { useEffect, useState } from "react";
import { isWorking } from "../../core/view.ts";
import { isMerging } from "../../protocol/branch.ts";
import { countFiles } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { BranchState } from "../../protocol/workspace.ts";
import { useClient } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { Callout } from "../ui/callout.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { useInView } from "../ui/use-in-view.ts";
import { BranchSummary } from "./branch-summary.tsx";
import { CheckMark } from "./check-mark.tsx";
import { CheckCommand, useProjectCheck } from "./project-check.tsx";
import { TrustNote } from "./trust-note.tsx";
import { useBranchState } from "./use-branch-state.ts";

/** A tick holds for the commit that was on screen, and for no later one. */
type Tick = { chat: string; head: string; base: string | null };

type Props = { chats: [Chat, ...Chat[]]; isChosen?: boolean; onMerged?(): void; onClose(): void };

/** Lets a person tick chats of one project, and puts them in the merge queue in that order. */
export default function MergeDialog({ chats, isChosen, onMerged, onClose }: Props) {
  const client = useClient();
  // The rows keep their order while the dialog is open.
  const [listed] = useState(chats);
  const [ticks, setTicks] = useState<Tick[]>([]);
  const [squash, setSquash] = useState(false);
  const { isKnown, error, command, accept, edit, editor } = useProjectCheck(listed[0].cwd);
  // Once a merge has failed for the repository's own programs, the next one asks to trust them.
  const refused = useQuery("merge/queue", {}).value?.find(
    ({ chat, failure }) => failure?.cause === "untrusted" && ticks.some((tick) => tick.chat === chat),
  );
  const untrusted = listed.find(({ id }) => id === refused?.chat);
  const bases = [...new Set(ticks.map(({ base }) => base))];
  const isOne = listed.length === 1;

  // Chats that were chosen beforehand keep that order, whichever of their answers comes first.
  const placeOf = ({ chat }: Tick) => listed.findIndex(({ id }) => id === chat);
  const inOrder = (all: Tick[]) => (isChosen ? all.toSorted((a, b) => placeOf(a) - placeOf(b)) : all);

  async function merge() {
    if (untrusted) await client.call("folder/trust", { path: untrusted.cwd });
    await accept();
    await client.call("merge/start", { chats: ticks.map(({ chat, head }) => ({ chat, expect: head })), squash });
    onMerged?.();
  }

  const verb = untrusted ? "Trust and merge" : command && !command.acceptedBy ? "Accept and merge" : "Merge";
  return (
    <>
      <ConfirmDialog
        low
        label={bases.length === 1 ? `Merge into ${bases[0]}` : "Merge"}
        confirm={ticks.length > 1 ? `${verb} ${ticks.length}` : verb}
        blocked={!ticks.length || !isKnown}
        onConfirm={merge}
        onClose={onClose}
      >
        {!isOne && (
          <p className="text-sm text-muted">They land in the order that you {isChosen ? "selected" : "tick"} them.</p>
        )}
        <ul className="max-h-[38dvh] divide-y divide-line overflow-y-auto rounded-lg border border-line">
          {listed.map((chat) => (
            <Candidate
              key={chat.id}
              chat={chats.find(({ id }) => id === chat.id) ?? chat}
              isAlone={isOne}
              startsTicked={isOne || !!isChosen}
              ticks={ticks}
              onTick={(tick) =>
                setTicks((all) => inOrder([...all.filter((each) => each.chat !== chat.id), ...(tick ? [tick] : [])]))
              }
            />
          ))}
        </ul>
        {error && <Callout tone="danger">{error}</Callout>}
        {command && (
          <>
            <p className="text-sm text-muted">
              {isOne ? "The branch" : "Each branch"} first gets what is new on its base, and lands only if the check
              then passes:
            </p>
            <CheckCommand command={command} />
          </>
        )}
        {isKnown && !command && (
          <p className="text-sm text-muted">
            This project has no check, so nothing tests the result.{" "}
            <button type="button" onClick={edit} className="-my-3 py-3 text-accent hover:underline">
              Set a check…
            </button>
          </p>
        )}
        {untrusted && <TrustNote reason={refused?.failure?.message} />}
        <Checkbox checked={squash} onChecked={setSquash}>
          {isOne ? "Squash it into one commit" : "Squash each into one commit"}
        </Checkbox>
      </ConfirmDialog>
      {editor}
    </>
  );
}

type CandidateProps = { chat: Chat; isAlone: boolean; startsTicked: boolean; ticks: Tick[]; onTick(tick?: Tick): void };

function Candidate({ chat, isAlone, startsTicked, ticks, onTick }: CandidateProps) {
  const { ref, isInView } = useInView();
  const place = ticks.findIndex((tick) => tick.chat === chat.id);
  const isTicked = place >= 0;
  const { value: state, error } = useBranchState(chat, isInView || isTicked || startsTicked);
  const obstacle = error ?? (state === undefined ? undefined : obstacleOf(chat, state));
  const tick = state && !obstacle ? { chat: chat.id, head: state.head, base: state.base } : undefined;
  const [wasOffered, setOffered] = useState(false);
  useEffect(() => {
    if (isTicked && ticks[place]?.head !== tick?.head) onTick();
    if (!startsTicked || !tick || wasOffered) return;
    setOffered(true);
    onTick(tick);
  });
  return (
    <li ref={ref}>
      <label className="flex items-center gap-3 px-3 py-2">
        <input
          type="checkbox"
          className="size-4 shrink-0 accent-accent-fill"
          disabled={!tick}
          checked={isTicked}
          onChange={() => onTick(isTicked ? undefined : tick)}
        />
        <span className="min-w-0 flex-1">
          <span className={`block truncate text-sm ${obstacle ? "text-muted" : ""}`}>{chat.title}</span>
          <span className="flex min-h-5 items-center gap-1.5 text-xs text-muted">
            {obstacle ??
              (state && (
                <>
                  <BranchSummary state={state} />
                  <CheckMark check={state.check} />
                </>
              ))}
          </span>
        </span>
        {!isAlone && (
          <span aria-hidden className="w-4 text-right text-xs font-medium text-accent tabular-nums">
            {isTicked && place + 1}
          </span>
        )}
      </label>
    </li>
  );
}

function obstacleOf(chat: Chat, state: BranchState | null): string | undefined {
  if (!state) return "Its worktree is gone";
  if (isMerging(state.merge)) return "In the queue already";
  if (isWorking(chat)) return "Its agent is working";
  if (state.steps.includes("merge")) return undefined;
  if (state.operation || state.conflicts.length) return `Finish or abort its ${state.operation ?? "merge"} first`;
  if (state.uncommitted) return `Commit its ${countFiles(state.uncommitted)} first`;
  return state.merged ? "Merged already" : "Nothing to merge";
}
