import { SquareArrowOutUpRight } from "lucide-react";
import type { ListeningPort } from "../../protocol/dev-servers.ts";
import { useIsOnHost } from "../connection/own-machine.ts";
import { openPanel } from "../side-panel/open-panel.ts";
import { Exact } from "../text/exact.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { CopyButton } from "../ui/copy-button.tsx";

export function PortList({ ports, error }: { ports?: ListeningPort[]; error?: string }) {
  const isOnHost = useIsOnHost();
  return (
    <section aria-label="Ports" className="space-y-3">
      <h3 className="font-semibold">Ports</h3>
      {error && <Callout tone="danger">{error}</Callout>}
      {ports?.length === 0 && <p className="text-muted">Nothing in this workspace listens on a port.</p>}
      {!!ports?.length && (
        <ul className="divide-y divide-line rounded-lg border border-line">
          {ports.map(({ port, name, url, pid }) => (
            <li key={url} className="flex items-center gap-1 py-1.5 pr-2 pl-3">
              <div className="min-w-0 flex-1">
                <p className="font-medium">{new URL(url).host}</p>
                <p className="truncate text-xs text-muted">
                  <Exact text={name} /> · process {pid}
                </p>
              </div>
              <CopyButton text={url} label={`Copy the address of port ${port}`} />
              <Button aria-label={`Preview port ${port}`} onClick={() => openPanel("preview", { url })}>
                Preview
              </Button>
              {isOnHost && (
                <Button aria-label={`Open port ${port}`} onClick={() => open(url, "_blank", "noreferrer")}>
                  <SquareArrowOutUpRight className="size-3.5" />
                  Open
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
