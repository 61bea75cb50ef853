import { countCommits } from "../../protocol/branch.ts";
import type { BranchState } from "../../protocol/workspace.ts";
import { useClient } from "../connection/context.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";

type Props = { chat: string; state: BranchState; onClose(): void };

/** The base may have commits that no chat made, so a person first sees how many would go. */
export default function PushBaseDialog({ chat, state: { base, unpushedBase }, onClose }: Props) {
  const client = useClient();
  if (!unpushedBase) return null;
  return (
    <ConfirmDialog
      low
      label={`Push ${base} to ${unpushedBase.remote}?`}
      confirm="Push"
      onConfirm={() => client.call("branch/push", { chat, base: true })}
      onClose={onClose}
    >
      <p className="text-sm text-muted wrap-anywhere">
        {base} has {countCommits(unpushedBase.commits)} that {unpushedBase.remote} lacks. The push takes all of {base},
        and not only this chat's work.
      </p>
    </ConfirmDialog>
  );
}
