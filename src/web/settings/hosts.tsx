import { useState } from "react";
import { ROLE_LABELS } from "../../protocol/access.ts";
import { useHosts, useStore } from "../connection/context.ts";
import { dropHost, type HostState, renameHost } from "../connection/hosts.ts";
import { keptTexts } from "../connection/kept-text.ts";
import { pushTarget, renew } from "../install/notifications.ts";
import { isIosBrowserTab, isSafariTab } from "../install/platform.ts";
import { LinkForm } from "../pairing/link-form.tsx";
import { HOST_STATES, HostDot } from "../shell/host-switch.tsx";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { Hint } from "../ui/hint.tsx";
import { TextInput } from "../ui/text-field.tsx";
import { Group, Row } from "./rows.tsx";

/** Lists the hosts that this device is paired with. */
export function Hosts() {
  const [adding, setAdding] = useState(false);
  return (
    <Group title="Hosts">
      {useHosts().map((host) => (
        <HostRow key={host.link.key} host={host} />
      ))}
      <div>
        <Row name="Add a host" line={<Hint text="Run `reins pair` on that machine." />}>
          <Button onClick={() => setAdding(!adding)}>{adding ? "Cancel" : "Scan or paste"}</Button>
        </Row>
        {adding && (
          <div className="px-4 pb-4">
            <LinkForm onPaired={() => setAdding(false)} />
          </div>
        )}
      </div>
      {isSafariTab() && <KeepPairing />}
    </Group>
  );
}

function KeepPairing() {
  const install = isIosBrowserTab() ? "tap Share, then Add to Home Screen" : "choose File, then Add to Dock";
  const line = `Safari forgets it after seven days without a visit. To keep it, ${install}, and pair that app.`;
  return <Row name="Keep this pairing" line={line} />;
}

function HostRow({ host }: { host: HostState }) {
  const { link, name, status, reason } = host;
  const [asking, setAsking] = useState<"rename" | "forget">();
  const [nickname, setNickname] = useState("");
  const unsent =
    useStore(link.outbox.entries).length + useStore(keptTexts).filter((kept) => kept.host === link.key).length;
  const role = status !== "refused" && host.host?.device?.role;
  const whyOffline = status === "offline" ? reason : undefined;
  const close = () => setAsking(undefined);
  const line = (
    <>
      <span className="flex items-center gap-1.5">
        <HostDot status={status} />
        {[HOST_STATES[status], role && `${ROLE_LABELS[role]} role`].filter(Boolean).join(" · ")}
      </span>
      {/* This shares the address's line, so that a connection which comes and goes moves nothing. */}
      <span className="block truncate" title={whyOffline}>
        {[new URL(link.url).host, whyOffline].filter(Boolean).join(" · ")}
      </span>
      {status === "refused" && <Hint text={reason} />}
    </>
  );
  return (
    <Row name={name} line={line}>
      <div className="-mr-2 flex">
        <Button
          look="quiet"
          aria-label={`Rename ${name}`}
          onClick={() => {
            setNickname(name);
            setAsking("rename");
          }}
        >
          Rename
        </Button>
        <Button look="quiet" aria-label={`Forget ${name}`} onClick={() => setAsking("forget")}>
          Forget
        </Button>
      </div>
      {asking === "rename" && (
        <ConfirmDialog
          label="Rename this host, on this device"
          confirm="Rename"
          onConfirm={async () => renameHost(link.key, nickname.trim())}
          onClose={close}
        >
          <TextInput label="Name" maxLength={60} value={nickname} onValue={setNickname} />
        </ConfirmDialog>
      )}
      {asking === "forget" && (
        <ConfirmDialog label={`Forget ${name}?`} confirm="Forget" danger onConfirm={() => forget(host)} onClose={close}>
          <p className="text-sm text-muted">
            This device deletes its key and drafts, and needs a new link to get back in. The chats stay on the host.
            {status === "offline" && " The host is offline, so it will list this device until you revoke it there."}
          </p>
          {unsent > 0 && <p className="text-sm text-warn">Messages that have not been sent will be lost: {unsent}.</p>}
        </ConfirmDialog>
      )}
    </Row>
  );
}

async function forget({ link }: HostState): Promise<void> {
  // A host that can't be told keeps a key that nobody holds.
  await link.client.call("device/leave", {}).catch(() => {});
  dropHost(link.key);
  // It has seen the key that signs this device's pushes. Should this fail, the next load subscribes again.
  if (pushTarget.get()) await renew().catch(() => {});
}
