import { useState } from "react";
import { newCommandKey } from "../../client/outbox.ts";
import type { Chat } from "../../protocol/chat.ts";
import { type AgentAndModel, AgentChoice, useOtherAgent } from "../attempts/agent-choice.tsx";
import { useClient } from "../connection/context.ts";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { TextInput } from "../ui/text-field.tsx";

export function AskDialog({ chat, onClose }: { chat: Chat; onClose(): void }) {
  const client = useClient();
  const other = useOtherAgent([chat.agent]);
  const [key] = useState(newCommandKey);
  const [chosen, setChosen] = useState<AgentAndModel>();
  const [focus, setFocus] = useState("");
  const reviewer = chosen ?? { agent: other };
  return (
    <ConfirmDialog
      label="Ask for a second opinion"
      confirm="Ask"
      onConfirm={() => client.call("opinion/ask", { key, chat: chat.id, ...reviewer, focus })}
      onClose={onClose}
    >
      <p className="text-sm text-muted">
        It reads this branch, and can't change it. Its findings arrive here as comments, to drop or to send on.
      </p>
      <div className="-mx-2 flex gap-1">
        <AgentChoice value={reviewer} onChange={setChosen} />
      </div>
      <TextInput
        label="What to look for"
        placeholder="What to look for (optional)"
        className="w-full"
        value={focus}
        onValue={setFocus}
      />
    </ConfirmDialog>
  );
}
