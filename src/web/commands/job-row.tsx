import { CircleAlert, CircleCheck, CircleStop, Server } from "lucide-react";
import { useState } from "react";
import type { NoticeBody } from "../../protocol/item.ts";
import type { JobSummary } from "../../protocol/job.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { Exact } from "../text/exact.tsx";
import { Fold, type Folding } from "../timeline/fold.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useAction } from "../ui/use-action.ts";
import { JobLog } from "./job-log.tsx";

const ICONS = {
  running: <Spinner />,
  done: <CircleCheck className="text-ok" />,
  failed: <CircleAlert className="text-danger" />,
  interrupted: <CircleStop />,
};

/** A command this short shows whole in the row's summary, on a phone too. */
const SUMMARY_CHARS = 32;

type Props = Folding & { notice: NoticeBody; job: JobSummary; chatId: string };

/** Draws a job's row on the timeline. It is open while the job runs, if it fails and if it is a person's own, until a person closes it. */
export default function JobRow({ notice, job, chatId, open, onToggle }: Props) {
  const client = useClient();
  const action = useAction();
  const isOwn = job.kind === "own";
  const mayStop = useMay(job.kind === "dev" || job.kind === "own" ? "person" : "answer");
  const isOwner = useMay("person");
  const [isClosed, setClosed] = useState(false);
  // A dev server runs for hours, and its log is in the side panel.
  const isServing = job.kind === "dev" && job.status === "running";
  const opensItself = isOwn || (job.status === "running" && !isServing) || job.status === "failed";
  const folding = opensItself ? { open: !isClosed, onToggle: () => setClosed(!isClosed) } : { open, onToggle };
  const isSetup = job.kind === "setup";
  const stop = () => (isSetup ? client.call("setup/skip", { chat: chatId }) : client.call("job/stop", { job: job.id }));
  return (
    <Fold
      {...folding}
      icon={isServing ? <Server className="text-ok" /> : ICONS[job.status]}
      summary={isOwn ? <span className="code">{notice.text}</span> : notice.text}
    >
      <div className="well">
        <p
          hidden={isOwn && job.command.length <= SUMMARY_CHARS && !job.command.includes("\n")}
          className="code max-h-24 overflow-y-auto border-b border-line px-3 py-2 whitespace-pre-wrap wrap-anywhere"
        >
          <Exact text={job.command} />
        </p>
        <JobLog job={job.id} kept={notice.detail} />
      </div>
      {job.status === "running" && mayStop && (
        <Button disabled={action.busy} onClick={() => action.run(stop)}>
          {isSetup ? "Skip set-up" : "Stop"}
        </Button>
      )}
      {job.kind === "teardown" && job.sandboxed && job.status === "failed" && isOwner && (
        <Button disabled={action.busy} onClick={() => action.run(() => client.call("teardown/run", { chat: chatId }))}>
          Run outside the sandbox
        </Button>
      )}
      <ActionError action={action} />
    </Fold>
  );
}
