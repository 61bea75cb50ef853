import { type ReactNode, useEffect, useMemo, useState } from "react";
import { isLoopback, parseLink } from "../../channel/link.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { useHosts } from "../connection/context.ts";
import { pairWith } from "../connection/hosts.ts";
import { isIosBrowserTab } from "../install/platform.ts";
import { FullMessage, Loading } from "../shell/full-message.tsx";
import { Button } from "../ui/button.tsx";
import { Hint } from "../ui/hint.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { dropLink } from "./arriving-link.ts";

export const PairScreen = onDemand(() => import("./pair-screen.tsx"), <Loading />);
const InstallFirst = onDemand(() => import("./install-first.tsx"), <Loading />);
const NewHost = onDemand(() => import("./new-host.tsx"), <Loading />);

const RETRY_MS = 1_500;
export const HOW_TO_PAIR = "Run `reins pair` on the host's machine. Then scan its code, or paste its link.";
const CUT_SHORT = `This pairing link is not complete. It may have been cut short when it was copied. ${HOW_TO_PAIR}`;

/** Uses the link that the page was opened with. */
export function Arrival({ text }: { text: string }) {
  const link = useMemo(() => parseLink(text), [text]);
  const hosts = useHosts();
  const isKnown = hosts.some((host) => host.link.key === link?.hostKey && host.status !== "refused");
  const [explaining, setExplaining] = useState(() => isIosBrowserTab() && !isKnown);
  const [asking, setAsking] = useState(() => {
    const isOwnMachine = link?.url === location.origin && isLoopback(link.url);
    return hosts.length > 0 && !isOwnMachine && !hosts.some((host) => host.link.key === link?.hostKey);
  });
  const [failure, setFailure] = useState<{ error: unknown }>();

  useEffect(() => {
    if (!link || explaining || asking || failure?.error instanceof Refusal) return;
    let wanted = true;
    const attempt = () =>
      pairWith(link).then(
        () => wanted && dropLink(),
        (error) => wanted && setFailure({ error }),
      );
    const timer = setTimeout(attempt, failure ? RETRY_MS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [link, explaining, asking, failure]);

  const skip = hosts.length > 0 && <Button onClick={dropLink}>Go on without this link</Button>;
  if (isKnown && failure?.error instanceof Refusal) {
    return (
      <FullMessage title="This device is paired already">
        <p>
          <Hint text={failure.error.message} />
        </p>
        {skip}
      </FullMessage>
    );
  }
  if (!link || failure?.error instanceof Refusal) {
    return <PairScreen reason={link ? messageOf(failure?.error) : CUT_SHORT}>{skip}</PairScreen>;
  }
  if (explaining) return <InstallFirst link={text} onPairHere={() => setExplaining(false)} />;
  if (asking) return <NewHost url={link.url} onAdd={() => setAsking(false)} />;
  if (!failure) return <Loading label="Connecting" />;
  return <NotConnected reason={messageOf(failure.error)}>{skip}</NotConnected>;
}

export function NotConnected({ reason, children }: { reason?: string; children?: ReactNode }) {
  return (
    <FullMessage title="Not connected">
      <p>
        <Hint text={reason} />
      </p>
      <p>
        <Hint text="This page keeps trying. If the host is not running, start it with `reins start`." />
      </p>
      {children}
    </FullMessage>
  );
}
