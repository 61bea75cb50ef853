import { Pause, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { MODE_LABELS } from "../../protocol/mode.ts";
import {
  describeMoment,
  describeRun,
  localTimeZone,
  type Schedule,
  type ScheduleRun,
} from "../../protocol/schedule.ts";
import { useChats, useClient, useHomeFolder } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { chatPath, Link } from "../shell/route.tsx";
import { withTilde } from "../text/paths.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { useAction } from "../ui/use-action.ts";
import { useNow } from "../ui/use-now.ts";
import { describeCron } from "./recurrence.ts";

const FIRST_RUNS = 3;

const STATUS_WORDS = { idle: "Done", running: "Working", waiting: "Needs you", failed: "Failed" };

export function ScheduleCard({ schedule }: { schedule: Schedule }) {
  const { id, title, prompt, cron, timeZone, mode, agent, cwd, worktree, paused, upcoming, runs } = schedule;
  const client = useClient();
  const action = useAction();
  const now = useNow();
  const home = useHomeFolder();
  const mayChange = useMay("person");
  const [isRemoving, setRemoving] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const target = { schedule: id };
  return (
    <section
      aria-label={title ?? prompt.slice(0, 80)}
      className="divide-y divide-line rounded-xl border border-line text-sm"
    >
      <div className="space-y-2 px-4 py-3">
        <h2 className="line-clamp-3 text-base font-medium whitespace-pre-wrap wrap-anywhere">{title ?? prompt}</h2>
        {title && <p className="line-clamp-3 whitespace-pre-wrap wrap-anywhere">{prompt}</p>}
        <div className="space-y-0.5 text-muted wrap-anywhere">
          <p>
            <span className="text-ink">{describeCron(cron)}</span>
            {timeZone !== localTimeZone() && ` (${timeZone})`} ·{" "}
            <span className={mode === "full" ? "text-danger" : ""}>{MODE_LABELS[mode]}</span> ·{" "}
            <span className="capitalize">{agent}</span>
          </p>
          <p>
            {worktree ? "In a new worktree of" : "In"} {withTilde(home, cwd)}
          </p>
          <p className={paused ? "text-warn" : ""}>{paused ? "Paused" : describeNext(upcoming, now)}</p>
        </div>
        {mayChange && (
          <div className="flex gap-2 pt-1">
            <Button disabled={action.busy} onClick={() => action.run(() => client.call("schedule/run", target))}>
              Run now
            </Button>
            <Button onClick={() => action.run(() => client.call("schedule/pause", { ...target, paused: !paused }))}>
              {paused ? <Play className="size-3.5" /> : <Pause className="size-3.5" />}
              {paused ? "Resume" : "Pause"}
            </Button>
            <Button
              look="quiet"
              square
              aria-label="Remove"
              title="Remove"
              className="-mr-2 ml-auto"
              onClick={() => setRemoving(true)}
            >
              <Trash2 className="size-3.5" />
            </Button>
          </div>
        )}
        {/* The list of runs says why one did not start. */}
        {action.error !== runs[0]?.reason && <ActionError action={action} />}
      </div>
      {runs.length > 0 && (
        <ul aria-label="Past runs" className="py-1">
          {runs.slice(0, showsAll ? undefined : FIRST_RUNS).map((run) => (
            <RunRow key={run.chat ?? run.at} run={run} now={now} />
          ))}
          {!showsAll && runs.length > FIRST_RUNS && (
            <li className="px-1">
              <Button look="quiet" onClick={() => setShowsAll(true)}>
                Show {runs.length - FIRST_RUNS} more
              </Button>
            </li>
          )}
        </ul>
      )}
      {isRemoving && (
        <ConfirmDialog
          low
          danger
          label="Remove this schedule?"
          confirm="Remove"
          onConfirm={() => client.call("schedule/remove", target)}
          onClose={() => setRemoving(false)}
        >
          <p className="text-sm text-muted">It starts no more chats. Those that it has started stay.</p>
        </ConfirmDialog>
      )}
    </section>
  );
}

export function describeNext(times: number[], now: number): string {
  return times.length
    ? `Next: ${times.map((at) => describeMoment(at, now).replaceAll(" ", "\u00a0")).join(" · ")}`
    : "It has no more times.";
}

function RunRow({ run, now }: { run: ScheduleRun; now: number }) {
  const chat = useChats()?.find(({ id }) => id === run.chat);
  return (
    <li className="flex items-baseline gap-3 px-4 py-1.5">
      <span className="flex min-w-0 flex-1 gap-x-3 max-sm:flex-col">
        <span className="block shrink-0 first-letter:uppercase sm:w-44">{describeMoment(run.at, now)}</span>
        <span className={`wrap-anywhere ${run.outcome === "failed" ? "text-danger" : "text-muted"}`}>
          {describeRun(run)}
        </span>
      </span>
      {chat ? (
        <Link
          href={chatPath(chat.id)}
          className={`-my-3 shrink-0 py-3 hover:underline ${chat.status === "failed" ? "text-danger" : "text-accent"}`}
        >
          {STATUS_WORDS[chat.status]}
        </Link>
      ) : (
        run.chat && <span className="shrink-0 text-muted">Deleted</span>
      )}
    </li>
  );
}
