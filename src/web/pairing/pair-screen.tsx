import type { ReactNode } from "react";
import { FullMessage } from "../shell/full-message.tsx";
import { Hint } from "../ui/hint.tsx";
import { dropLink } from "./arriving-link.ts";
import { KeptTexts } from "./kept-texts.tsx";
import { LinkForm } from "./link-form.tsx";

/** `reason` names the cause and the remedy, as each of the host's refusals does. */
export default function PairScreen({ reason, children }: { reason: string; children?: ReactNode }) {
  return (
    <FullMessage title="Pair this device">
      <p>
        <Hint text={reason} />
      </p>
      <div className="pt-2">
        <LinkForm onPaired={dropLink} />
      </div>
      {children}
      <KeptTexts />
    </FullMessage>
  );
}
