import { useState } from "react";
import { encode } from "uqr";
import { isLoopback } from "../../channel/link.ts";
import type { Role } from "../../protocol/access.ts";
import { useClient, useConnection } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Callout } from "../ui/callout.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Hint } from "../ui/hint.tsx";
import { useAction } from "../ui/use-action.ts";

const ENDINGS = {
  used: "The code was used. Another device needs a new one.",
  expired: "The code has expired. Show a new one.",
};

export function usePairingCode() {
  const client = useClient();
  const action = useAction();
  const [issued, setIssued] = useState<{ link: string; ending?: keyof typeof ENDINGS }>();
  const isOnline = useConnection().status === "online";
  const status = useQuery("pairing/status", { link: issued?.link }).value;
  if (issued && !issued.ending && status?.link && status.link !== "open") setIssued({ ...issued, ending: status.link });
  const isByTailscale = status?.tailscale && !status.tailscale.problem;
  const relay = !isByTailscale && status?.relay?.connected === false ? status.relay : undefined;
  // A code is on screen only while the host vouches that it works.
  const link = isOnline && !relay && status?.link === "open" ? issued?.link : undefined;
  return {
    link,
    relay,
    action,
    ending: issued?.ending,
    canShow: !action.busy && isOnline && !!status && !relay,
    show: (role: Role) => action.run(async () => setIssued(await client.call("host/pair", { role }))),
    hide: () => setIssued(undefined),
  };
}

export function PairingCode({ code: { link, relay, action, ending } }: { code: ReturnType<typeof usePairingCode> }) {
  return (
    <>
      <ActionError action={action} />
      {relay && (
        <Callout tone="warn">
          <p>
            <Hint
              text={`A new device can't be paired while the host is cut off from its relay, ${relay.url}. ${relay.problem}`}
            />
          </p>
        </Callout>
      )}
      {ending && !relay && (
        <p role="status" className="text-muted">
          {ENDINGS[ending]}
        </p>
      )}
      {link && (
        <div className="flex items-center gap-4 max-sm:flex-col">
          <QrCode text={link} />
          <div className="min-w-0 flex-1 space-y-2 text-muted">
            <p>Scan the code, or open the link on that device. It works once, within 10 minutes.</p>
            <p className="well flex items-center gap-1 py-1.5 pr-1 pl-3">
              <code className="code flex-1 break-all text-ink select-all">{link}</code>
              <CopyButton text={link} />
            </p>
            {isLoopback(link) && (
              <p className="text-warn">Only this machine can open it. For a phone, choose Connect a phone.</p>
            )}
          </div>
        </div>
      )}
    </>
  );
}

/** The code is dark on light in both themes, which is what every camera reads. */
function QrCode({ text }: { text: string }) {
  const { size, data } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg
      role="img"
      aria-label="Pairing code"
      viewBox={`0 0 ${size} ${size}`}
      className="size-48 shrink-0 rounded-lg bg-white"
    >
      <path d={squares.join("")} shapeRendering="crispEdges" className="fill-black" />
    </svg>
  );
}
