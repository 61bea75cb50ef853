import { useState } from "react";
import type { Role } from "../../protocol/access.ts";
import { Button } from "../ui/button.tsx";
import { PairingCode, usePairingCode } from "./pairing-code.tsx";
import { RoleRow } from "./role-row.tsx";
import { Row } from "./rows.tsx";

export function PairDevice() {
  const code = usePairingCode();
  const [role, setRole] = useState<Role>("full");
  return (
    <div>
      <Row name="Pair another device" line="Choose its role, then show it the code.">
        <Button disabled={!code.canShow} onClick={() => (code.link ? code.hide() : code.show(role))}>
          {code.link ? "Hide the code" : "Show a code"}
        </Button>
      </Row>
      <RoleRow
        role={role}
        onPick={(next) => {
          setRole(next);
          code.hide();
        }}
      />
      <div className="px-4 pb-4 empty:hidden">
        <PairingCode code={code} />
      </div>
    </div>
  );
}
