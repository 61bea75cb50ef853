import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";

type Options = { maxCost?: number; maxTime?: number; off?: boolean };

export async function run(chat: string, { maxCost, maxTime, off }: Options): Promise<void> {
  const result = await withHost(async (client) => {
    const current = await client.call("chat/get", { chat });
    if (!off && !maxCost && !maxTime) return current;
    const kept = off ? undefined : current.budget;
    const budget = { usd: maxCost ?? kept?.usd, seconds: maxTime ?? kept?.seconds };
    return client.call("chat/setBudget", { chat, budget });
  });
  printChat(result);
}
