import { useEffect, useState } from "react";
import { isLoopback } from "../../channel/link.ts";
import type { Reach } from "../../protocol/reach-methods.ts";
import { useClient } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Hint } from "../ui/hint.tsx";
import { TextInput } from "../ui/text-field.tsx";
import { useAction } from "../ui/use-action.ts";
import { PairingCode, usePairingCode } from "./pairing-code.tsx";
import { Row } from "./rows.tsx";

export function ConnectPhone() {
  const [isOpen, setOpen] = useState(false);
  return (
    <Row name="Remote access" line="Reach this host from anywhere, through Tailscale or a relay.">
      <Button onClick={() => setOpen(true)}>Connect a phone</Button>
      {isOpen && <ConnectDialog onClose={() => setOpen(false)} />}
    </Row>
  );
}

function ConnectDialog({ onClose }: { onClose(): void }) {
  const { value: reach, error } = useQuery("reach/status", {});
  return (
    <Dialog label="Connect a phone" onClose={onClose} className="max-w-xl md:mt-[8vh]!">
      <div className="space-y-4 p-5 text-sm">
        <h2 className="text-base font-semibold">Connect a phone</h2>
        {error && <Problem text={error} />}
        {!reach && !error && <p className="text-muted">Asking the host…</p>}
        {reach && <Ways reach={reach} />}
        <div className="flex justify-end max-md:*:flex-1">
          <Button onClick={onClose}>Close</Button>
        </div>
      </div>
    </Dialog>
  );
}

function Ways({ reach }: { reach: Reach }) {
  const isByTailscale = reach.url === reach.tailscale?.url;
  const works = isByTailscale || (reach.relay?.connected ?? !isLoopback(reach.url));
  return (
    <>
      {works && <Code key={reach.url} isByTailscale={isByTailscale} />}
      <div className="divide-y divide-line rounded-xl border border-line">
        <TailscaleWay reach={reach} isNeeded={!works} />
        <RelayWay relay={reach.relay} isNeeded={!works && !reach.hasTailscale} />
      </div>
    </>
  );
}

function Code({ isByTailscale }: { isByTailscale: boolean }) {
  const code = usePairingCode();
  useEffect(() => void code.show("full"), []);
  return (
    <div className="space-y-3">
      <PairingCode code={code} />
      {code.link && (
        <p className="text-muted">
          {isByTailscale && "The phone needs Tailscale too, in the same tailnet. The first visit can take a minute. "}
          The code gives the Full role.
        </p>
      )}
      {(code.ending || code.action.error) && <Button onClick={() => code.show("full")}>Show a new code</Button>}
    </div>
  );
}

function TailscaleWay({ reach: { tailscale, hasTailscale }, isNeeded }: { reach: Reach; isNeeded: boolean }) {
  const client = useClient();
  const action = useAction();
  const turn = (on: boolean) => action.run(() => client.call("reach/tailscale", { on }));
  const problem = action.error ?? tailscale?.problem;
  const offer = hasTailscale
    ? "A private HTTPS address that only your tailnet can open."
    : "The simplest way, but not installed. Get it for the host and the phone at https://tailscale.com/download";
  return (
    <section aria-label="Tailscale">
      <Row name="Tailscale" line={tailscale ? <Address url={tailscale.url} /> : <Linked text={offer} />}>
        {tailscale ? (
          <TurnOff disabled={action.busy} onConfirm={() => turn(false)} />
        ) : (
          <Button
            look={isNeeded && hasTailscale ? "primary" : "plain"}
            disabled={action.busy}
            onClick={() => turn(true)}
          >
            {action.busy ? "Setting up…" : problem ? "Try again" : "Set up"}
          </Button>
        )}
      </Row>
      {problem && (
        <div className="space-y-2 px-4 pb-4">
          <Problem text={problem} />
          {tailscale && (
            <Button disabled={action.busy} onClick={() => turn(true)}>
              Set up again
            </Button>
          )}
        </div>
      )}
    </section>
  );
}

function RelayWay({ relay, isNeeded }: { relay: Reach["relay"]; isNeeded: boolean }) {
  const client = useClient();
  const action = useAction();
  const [isAsked, setAsked] = useState(false);
  const [url, setUrl] = useState("");
  const [token, setToken] = useState("");
  const showsSteps = !relay && (isNeeded || isAsked);
  const problem = action.error ?? relay?.problem;
  return (
    <section aria-label="Relay">
      <Row
        name="A relay"
        line={relay ? <Address url={relay.url} /> : "Needs a server of yours, and no app on the phone."}
      >
        {relay && (
          <TurnOff
            disabled={action.busy}
            onConfirm={() => action.run(() => client.call("reach/relay", { url: null }))}
          />
        )}
        {!relay && !showsSteps && <Button onClick={() => setAsked(true)}>Show how</Button>}
      </Row>
      <div className="space-y-3 px-4 pb-4 empty:hidden">
        {showsSteps && (
          <form
            className="space-y-3"
            onSubmit={(event) => {
              event.preventDefault();
              void action.run(() => client.call("reach/relay", { url, token }));
            }}
          >
            <ol className="list-decimal space-y-2 pl-5 text-muted">
              <li>
                On the server, start it with a token of your choice:
                <Command text="REINS_RELAY_TOKEN=TOKEN reins relay" />
              </li>
              <li>
                Put HTTPS in front of it, under the server's name:
                <Command text="caddy reverse-proxy --from relay.example.com --to 127.0.0.1:7347" />
              </li>
              <li>Enter its address and the token. The host remembers both.</li>
            </ol>
            <div className="flex gap-2 max-sm:flex-col sm:items-center">
              <TextInput
                label="Relay address"
                placeholder="relay.example.com"
                inputMode="url"
                autoCapitalize="none"
                value={url}
                onValue={setUrl}
              />
              <TextInput label="Token" placeholder="Token" type="password" value={token} onValue={setToken} />
              <Button type="submit" look="primary" disabled={action.busy || !url.trim()}>
                {action.busy ? "Connecting…" : "Connect"}
              </Button>
            </div>
          </form>
        )}
        {problem && <Problem text={problem} />}
      </div>
    </section>
  );
}

/** It asks first, because a phone that turns off its own way in can't turn it on again. */
function TurnOff({ disabled, onConfirm }: { disabled: boolean; onConfirm(): void }) {
  const [isAsking, setAsking] = useState(false);
  if (!isAsking)
    return (
      <Button disabled={disabled} onClick={() => setAsking(true)}>
        Turn off
      </Button>
    );
  return (
    <div className="flex shrink-0 gap-2 max-sm:flex-col">
      <Button look="danger" disabled={disabled} onClick={onConfirm}>
        Turn off for all devices
      </Button>
      <Button autoFocus onClick={() => setAsking(false)}>
        Keep it
      </Button>
    </div>
  );
}

function Address({ url }: { url: string }) {
  return <span className="wrap-anywhere">On, at {url}</span>;
}

function Command({ text }: { text: string }) {
  return <code className="code well mt-1 block px-3 py-1.5 text-ink select-all">{text}</code>;
}

function Problem({ text }: { text: string }) {
  return (
    <Callout tone="warn">
      <p>
        <Linked text={text} />
      </p>
    </Callout>
  );
}

/** Only Tailscale's own pages become links. */
function Linked({ text }: { text: string }) {
  return text.split(/(https:\/\/(?:login\.)?tailscale\.com\/\S+)/).map((part, index) =>
    index % 2 ? (
      <a key={index} href={part} target="_blank" rel="noreferrer" className="text-accent underline wrap-anywhere">
        {part}
      </a>
    ) : (
      <Hint key={index} text={part} />
    ),
  );
}
