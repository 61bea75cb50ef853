import { Play, RotateCw, Square } from "lucide-react";
import type { DevServer } from "../../protocol/dev-servers.ts";
import { JobLog } from "../commands/job-log.tsx";
import { useClient } from "../connection/context.ts";
import { Exact } from "../text/exact.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useAction } from "../ui/use-action.ts";

const DOTS = { running: "bg-ok", stopped: "bg-edge", failed: "bg-danger" };

type Props = { chat: string; project: string; server: DevServer; onStale(): void };

export function ServerCard({ chat, project, server, onStale }: Props) {
  const client = useClient();
  const action = useAction();
  const { name, command, accepted, state, job } = server;
  const isRunning = state === "running";

  async function start() {
    if (!accepted && command)
      await client.call("commands/accept", { path: project, seen: { [`dev.${name}`]: command } });
    await client.call("dev/start", { chat, name, restart: isRunning });
  }
  const Icon = isRunning ? RotateCw : Play;
  const verb = isRunning ? "Restart" : "Start";
  return (
    <section aria-label={name} className="space-y-2">
      <div className="overflow-hidden rounded-lg border border-line">
        <header className="flex flex-wrap items-center justify-end gap-x-2 gap-y-1 py-2 pr-2 pl-3">
          <div className="flex min-w-0 flex-1 basis-28 items-center gap-2">
            <span className="flex size-3.5 shrink-0 items-center justify-center">
              {action.busy ? <Spinner /> : <span className={`size-2 rounded-full ${DOTS[state]}`} />}
            </span>
            <h4 className="font-medium wrap-anywhere">{name}</h4>
            <span role="status" className={state === "failed" ? "text-danger" : "text-muted"}>
              {describe(server)}
            </span>
          </div>
          {command && (
            <Button disabled={action.busy} onClick={() => action.run(() => start().finally(onStale))}>
              <Icon className="size-3.5" />
              {accepted ? verb : `Accept and ${verb.toLowerCase()}`}
            </Button>
          )}
          {isRunning && (
            <Button disabled={action.busy} onClick={() => action.run(() => client.call("dev/stop", { chat, name }))}>
              <Square className="size-3" />
              Stop
            </Button>
          )}
        </header>
        {command && (
          <p className="code border-t border-line px-3 py-2 whitespace-pre-wrap wrap-anywhere">
            <Exact text={command} />
          </p>
        )}
        {job && state !== "stopped" && (
          <div className="border-t border-line bg-panel">
            <JobLog job={job} />
          </div>
        )}
      </div>
      <ActionError action={action} />
    </section>
  );
}

function describe({ state, exitCode }: DevServer): string {
  if (state !== "failed") return state === "running" ? "Running" : "Stopped";
  return exitCode === null ? "Could not start" : `Failed with exit code ${exitCode}`;
}
