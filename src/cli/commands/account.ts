import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";

export async function run(chat: string, account: string): Promise<void> {
  printChat(await withHost((client) => client.call("chat/setAccount", { chat, account })));
}
