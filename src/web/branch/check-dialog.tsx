import type { Chat } from "../../protocol/chat.ts";
import type { CheckState } from "../../protocol/workspace.ts";
import { JobLog } from "../commands/job-log.tsx";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Dialog, LOW } from "../ui/dialog.tsx";
import { useAction } from "../ui/use-action.ts";
import { CHECK_LABELS, CheckMark } from "./check-mark.tsx";
import { CheckCommand, useProjectCheck } from "./project-check.tsx";

type Props = { chat: Chat; check: CheckState | null; onClose(): void };

/** Shows the last result of the workspace's check with its log, and runs it again. */
export default function CheckDialog({ chat, check, onClose }: Props) {
  const client = useClient();
  const running = useAction();
  const stopping = useAction();
  const { isKnown, error, command, accept, edit, editor } = useProjectCheck(chat.cwd);
  const mayAnswer = useMay("answer");
  const mayRun = command && mayAnswer && (command.acceptedBy || edit);
  const run = () => running.run(() => accept().then(() => client.call("check/run", { chat: chat.id })));
  if (editor) return editor;
  return (
    <Dialog label="Check" onClose={onClose} className={`max-w-xl ${LOW}`}>
      <div className="space-y-3 p-5">
        <h2 className="flex items-center gap-2 font-semibold">
          <span aria-hidden className="flex empty:hidden">
            <CheckMark check={check} />
          </span>
          {check ? CHECK_LABELS[check.state] : "Check"}
        </h2>
        {error && <Callout tone="danger">{error}</Callout>}
        {check?.state === "stale" && (
          <p className="text-sm text-muted">
            It {check.passed ? "passed" : "failed"}, but the files or the command have changed since.
          </p>
        )}
        {command && <CheckCommand command={command} />}
        {isKnown && !command && (
          <p className="text-sm text-muted">
            This project has no check yet. A check is one command, such as its tests, that says whether work is good.
          </p>
        )}
        {check && (
          <div className="well">
            <JobLog job={check.job} />
          </div>
        )}
        <ActionError action={running} />
        <ActionError action={stopping} />
        <div className="flex justify-end gap-2 pt-1 max-md:*:flex-1">
          <Button onClick={onClose}>Close</Button>
          {check?.state === "running"
            ? mayAnswer && (
                <Button onClick={() => stopping.run(() => client.call("job/stop", { job: check.job }))}>Stop</Button>
              )
            : mayRun && (
                <Button look="primary" disabled={running.busy} onClick={run}>
                  {command.acceptedBy ? "Run the check" : "Accept and run"}
                </Button>
              )}
          {isKnown && !command && edit && (
            <Button look="primary" onClick={edit}>
              Set a check…
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
