import type { Chat } from "../../protocol/chat.ts";
import { useClient } from "../connection/context.ts";
import BudgetDialog from "./budget-dialog.tsx";

export default function ChatBudget({ chat, onClose }: { chat: Chat; onClose(): void }) {
  const client = useClient();
  return (
    <BudgetDialog
      chat={chat}
      limits={chat.budget}
      onSave={(budget) => client.call("chat/setBudget", { chat: chat.id, budget })}
      onClose={onClose}
    />
  );
}
