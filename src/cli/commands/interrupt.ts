import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";

export async function run(chat: string, { children }: { children?: boolean }): Promise<void> {
  printChat(await withHost((client) => client.call("chat/interrupt", { chat, children })));
}
