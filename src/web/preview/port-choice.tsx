import { useEffect, useEffectEvent } from "react";
import { useQuery } from "../connection/use-query.ts";
import { FullMessage } from "../shell/full-message.tsx";
import { openPanel } from "../side-panel/open-panel.ts";
import { Button } from "../ui/button.tsx";

type Props = { chat: string; onOpen(url: string): void; onStartServer?(): void };

/** Offers what the workspace listens on. If that is only one dev server, it opens it. */
export function PortChoice({ chat, onOpen, onStartServer = () => openPanel("servers") }: Props) {
  const { value: ports, error } = useQuery("ports/list", { chat }, 2_000);
  const only = ports?.length === 1 && ports[0]?.isDevServer ? ports[0].url : undefined;
  const open = useEffectEvent(onOpen);
  useEffect(() => {
    if (only) open(only);
  }, [only]);
  if (!ports && !error) return null;
  if (!ports?.length) {
    return (
      <FullMessage title="Nothing is running here yet">
        <p>{error ?? "Start a dev server, or ask the agent to. You can also type an address above."}</p>
        <Button className="mt-4" onClick={onStartServer}>
          Start a server
        </Button>
      </FullMessage>
    );
  }
  return (
    <FullMessage title="Choose what to show">
      <div className="flex flex-col gap-2">
        {ports.map(({ port, name, url }) => (
          <Button key={url} onClick={() => onOpen(url)}>
            <span className="truncate">{name}</span> <span className="text-muted">:{port}</span>
          </Button>
        ))}
      </div>
    </FullMessage>
  );
}
