import { useHosts, useStore } from "../connection/context.ts";
import type { HostState } from "../connection/hosts.ts";
import { Arrival, HOW_TO_PAIR, NotConnected, PairScreen } from "../pairing/arrival.tsx";
import { arrivingLink } from "../pairing/arriving-link.ts";
import { Button } from "../ui/button.tsx";
import { Hint } from "../ui/hint.tsx";
import { FullMessage, Loading } from "./full-message.tsx";
import { Workspace } from "./workspace.tsx";

export function App() {
  const hosts = useHosts();
  const link = useStore(arrivingLink);
  const usable = hosts.find(({ host, chats }) => host && chats);
  if (usable && !link) return <Workspace fallback={usable} />;
  return <main className="h-full">{link ? <Arrival key={link} text={link} /> : <Outside hosts={hosts} />}</main>;
}

/** No host has anything to show. */
function Outside({ hosts }: { hosts: HostState[] }) {
  if (hosts.some(({ status }) => status === "connecting" || status === "online")) return <Loading label="Connecting" />;
  const offline = hosts.find(({ status }) => status === "offline");
  if (offline) return <NotConnected reason={offline.reason} />;
  const { reason = "", refusal } = hosts[0] ?? {};
  if (!refusal) return <PairScreen reason={`Only paired devices can see and drive your chats. ${HOW_TO_PAIR}`} />;
  if (refusal === "forbidden") return <PairScreen reason={reason} />;
  // The only other refusal of a connection comes from a host of another release.
  return (
    <FullMessage title="The host has changed">
      <p>
        <Hint text={reason} />
      </p>
      <Button onClick={() => location.reload()}>Reload</Button>
    </FullMessage>
  );
}
