import { losesWork } from "../../protocol/branch.ts";
import type { Chat } from "../../protocol/chat.ts";
import { Losses } from "../branch/discard-dialog.tsx";
import { useChats, useClient } from "../connection/context.ts";
import { chatPath, navigate } from "../shell/route.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useLossPreview } from "../ui/use-loss-preview.ts";
import { useSteady } from "../ui/use-steady.ts";
import { useAgentName } from "./agent-choice.tsx";

/** Shows what goes with each of the other attempts, and then removes exactly that. */
export function KeepDialog({ chat, onClose }: { chat: string; onClose(): void }) {
  const client = useClient();
  const chats = useChats();
  const find = (wanted: string) => chats?.find(({ id }) => id === wanted);
  const { preview, loading, confirm } = useLossPreview(() => client.call("race/previewKeep", { chat }));
  const isSteady = useSteady(preview?.digest ?? "");

  async function keep() {
    if (await confirm((expect) => client.call("race/keep", { chat, expect }))) navigate(chatPath(chat));
  }

  return (
    <ConfirmDialog
      low
      label={`Keep attempt ${find(chat)?.attempt?.number}, and discard the rest?`}
      confirm="Discard the rest"
      danger={preview?.discards.some(losesWork)}
      blocked={!preview || !isSteady}
      onConfirm={keep}
      onClose={onClose}
    >
      {loading.busy && <Spinner />}
      <ActionError action={loading} />
      <div className="max-h-[55dvh] divide-y divide-line overflow-y-auto">
        {preview?.discards.map((each) => {
          const other = find(each.chat);
          return (
            <section key={each.chat} className="space-y-1 py-3 text-sm first:pt-0">
              {other && <Heading chat={other} />}
              {each.stops && <p className="text-warn">It is still at work, and is stopped first.</p>}
              <Losses preview={each} />
            </section>
          );
        })}
      </div>
    </ConfirmDialog>
  );
}

function Heading({ chat }: { chat: Chat }) {
  return (
    <h3 className="font-semibold">
      {chat.attempt?.number}. {useAgentName(chat)}
    </h3>
  );
}
