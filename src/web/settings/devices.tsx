import { useState } from "react";
import { ROLE_LABELS, type Role } from "../../protocol/access.ts";
import type { Device } from "../../protocol/device.ts";
import { useClient, useConnection } from "../connection/context.ts";
import { useQuery } from "../connection/use-query.ts";
import { age } from "../text/age.ts";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { TextInput } from "../ui/text-field.tsx";
import { useNow } from "../ui/use-now.ts";
import { ConnectPhone } from "./connect-phone.tsx";
import { PairDevice } from "./pair-device.tsx";
import { RoleRow } from "./role-row.tsx";
import { Group, Row } from "./rows.tsx";

export function Devices() {
  const { value: devices, error } = useQuery("device/list", {});
  return (
    <Group title="Paired devices">
      {error && <Row name="They can't be listed" line={error} />}
      {devices?.map((device) => (
        <DeviceRow key={device.id} device={device} />
      ))}
      <ConnectPhone />
      <PairDevice />
    </Group>
  );
}

function DeviceRow({ device }: { device: Device }) {
  const client = useClient();
  const isThis = useConnection().host?.device?.id === device.id;
  const [edit, setEdit] = useState<{ name: string; role: Role }>();
  const [revoking, setRevoking] = useState(false);
  const { id, name, role, online, lastSeen, push } = device;
  const ago = age(useNow() - lastSeen);
  const seen = isThis ? "This device" : online ? "Online" : ago === "now" ? "Seen just now" : `Seen ${ago} ago`;
  return (
    <Row name={name} line={[ROLE_LABELS[role], seen, push && "Gets notifications"].filter(Boolean).join(" · ")}>
      <div className="-mr-2 flex">
        <Button look="quiet" aria-label={`Edit ${name}`} onClick={() => setEdit({ name, role })}>
          Edit
        </Button>
        <Button look="quiet" aria-label={`Revoke ${name}`} onClick={() => setRevoking(true)}>
          Revoke
        </Button>
      </div>
      {edit && (
        <ConfirmDialog
          label="Edit this device"
          confirm="Save"
          blocked={!edit.name.trim()}
          onConfirm={() => client.call("device/update", { device: id, ...edit })}
          onClose={() => setEdit(undefined)}
        >
          <TextInput label="Name" maxLength={100} value={edit.name} onValue={(name) => setEdit({ ...edit, name })} />
          <div className="-mx-4">
            <RoleRow role={edit.role} onPick={(role) => setEdit({ ...edit, role })} />
          </div>
          {isThis && edit.role !== "full" && (
            <p className="text-warn">This is the device that you are using. It can't take the Full role back itself.</p>
          )}
        </ConfirmDialog>
      )}
      {revoking && (
        <ConfirmDialog
          label={`Revoke ${name}?`}
          confirm="Revoke"
          danger
          onConfirm={() => client.call("device/revoke", { device: id })}
          onClose={() => setRevoking(false)}
        >
          <p className="text-muted">
            {isThis ? "This is the device that you are using. It" : "It"} is cut off at once, and needs a new link to
            get back in.
          </p>
        </ConfirmDialog>
      )}
    </Row>
  );
}
