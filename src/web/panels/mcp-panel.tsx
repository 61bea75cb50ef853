import { useEffect } from "react";
import { MCP_STATE_LABELS, type McpServer } from "../../protocol/inspection.ts";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Hint } from "../ui/hint.tsx";
import { useAction } from "../ui/use-action.ts";
import { Panel, Unanswered } from "./panel.tsx";

/** The agent does not say when a server's state changes. */
const REFRESH_MS = 5_000;

const DOTS: Record<McpServer["state"], string> = {
  connected: "bg-ok",
  connecting: "bg-edge",
  failed: "bg-danger",
  "needs-sign-in": "bg-warn",
  off: "bg-edge",
};

export default function McpPanel({ chat, onClose }: { chat: string; onClose(): void }) {
  const { value: servers, error, refresh } = useQuery("mcp/list", { chat });
  const maySwitch = useMay("person");
  useEffect(() => {
    const timer = servers && setTimeout(refresh, REFRESH_MS);
    return () => clearTimeout(timer);
  }, [servers]);
  return (
    <Panel label="MCP servers" onClose={onClose}>
      {!servers ? (
        <Unanswered error={error} refresh={refresh} />
      ) : servers.length ? (
        <>
          <ul className="well divide-y divide-line">
            {servers.map((server) => (
              <ServerRow key={server.name} chat={chat} server={server} maySwitch={maySwitch} />
            ))}
          </ul>
          <p className="text-xs text-muted">
            {maySwitch
              ? "The agent remembers a switch, in its terminal UI too."
              : "Turning a server on or off needs the Full role."}
          </p>
        </>
      ) : (
        <p className="text-muted">
          <Hint text="This chat has no MCP servers. A folder's own run once the folder is trusted." />
        </p>
      )}
    </Panel>
  );
}

function ServerRow({ chat, server, maySwitch }: { chat: string; server: McpServer; maySwitch: boolean }) {
  const client = useClient();
  const action = useAction();
  const { name, state, source, error, tools } = server;
  const isOn = state !== "off";
  const target = { chat, server: name };
  const toolCount = tools.length > 0 && `${tools.length} ${tools.length === 1 ? "tool" : "tools"}`;
  return (
    <li className="space-y-1.5 py-2 pr-2 pl-3">
      <div className="flex flex-wrap items-center gap-2">
        <span className={`size-2 shrink-0 rounded-full ${DOTS[state]}`} />
        <div className="min-w-24 flex-1">
          <p className="font-medium wrap-anywhere">{name}</p>
          <p className="text-xs text-muted" title={tools.join(", ")}>
            {[MCP_STATE_LABELS[state], toolCount, source].filter(Boolean).join(" · ")}
          </p>
        </div>
        {isOn && (
          <Button
            aria-label={`Reconnect ${name}`}
            disabled={action.busy}
            onClick={() => action.run(() => client.call("mcp/reconnect", target))}
          >
            Reconnect
          </Button>
        )}
        {maySwitch && (
          <Button
            aria-label={`Turn ${isOn ? "off" : "on"} ${name}`}
            disabled={action.busy}
            onClick={() => action.run(() => client.call("mcp/switch", { ...target, on: !isOn }))}
          >
            Turn {isOn ? "off" : "on"}
          </Button>
        )}
      </div>
      {error && <p className="code max-h-32 overflow-y-auto whitespace-pre-wrap text-danger wrap-anywhere">{error}</p>}
      {state === "needs-sign-in" && (
        <p className="text-xs text-muted">
          <Hint text={`To sign in, run \`reins terminal ${chat.slice(0, 8)}\` and type \`/mcp\` there.`} />
        </p>
      )}
      <ActionError action={action} />
    </li>
  );
}
