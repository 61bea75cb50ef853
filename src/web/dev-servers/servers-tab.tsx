import { Play, Plus } from "lucide-react";
import { useState } from "react";
import { useClient } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import type { TabProps } from "../side-panel/open-panel.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { useAction } from "../ui/use-action.ts";
import { AddServerDialog } from "./add-server-dialog.tsx";
import { PortList } from "./port-list.tsx";
import { ServerCard } from "./server-card.tsx";

const PORTS_REFRESH_MS = 2_000;

export default function ServersTab({ chat }: TabProps<"servers">) {
  const client = useClient();
  const action = useAction();
  const [isAdding, setAdding] = useState(false);
  // An agent may edit reins.json, which nothing watches.
  const { value: listed, error, refresh } = useQuery("dev/list", { chat: chat.id }, PORTS_REFRESH_MS);
  const ports = useQuery("ports/list", { chat: chat.id }, PORTS_REFRESH_MS);
  if (!listed) return error && <div className="p-3">{<Callout tone="danger">{error}</Callout>}</div>;
  const { project, servers, problem } = listed;
  const mayStartAll =
    servers.filter(({ state }) => state !== "running").length > 1 && servers.every(({ accepted }) => accepted);
  return (
    <div className="min-h-0 flex-1 space-y-6 overflow-y-auto p-3 pb-[max(0.75rem,env(safe-area-inset-bottom))] text-sm">
      <section aria-label="Dev servers" className="space-y-3">
        <header className="flex items-center">
          <h3 className="flex-1 font-semibold">Dev servers</h3>
          {mayStartAll && (
            <Button
              look="quiet"
              disabled={action.busy}
              onClick={() => action.run(() => client.call("dev/start", { chat: chat.id }))}
            >
              <Play className="size-3.5" />
              Start all
            </Button>
          )}
          <Button look={servers.length ? "quiet" : "primary"} disabled={!!problem} onClick={() => setAdding(true)}>
            <Plus className="size-3.5" />
            Add
          </Button>
        </header>
        {problem && <Callout tone="danger">{problem}</Callout>}
        <ActionError action={action} />
        {!servers.length && !problem && (
          <p className="text-muted">
            Add the command that runs this project's app. Each worktree runs it on a port of its own.
          </p>
        )}
        {servers.map((server) => (
          <ServerCard key={server.name} chat={chat.id} project={project} server={server} onStale={refresh} />
        ))}
      </section>
      <PortList ports={ports.value} error={ports.error} />
      {isAdding && (
        <AddServerDialog
          chat={chat.id}
          project={project}
          taken={servers.map(({ name }) => name)}
          onClose={() => setAdding(false)}
        />
      )}
    </div>
  );
}
