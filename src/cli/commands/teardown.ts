import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";

export async function run(chat: string): Promise<void> {
  printChat(await withHost((client) => client.call("teardown/run", { chat })));
}
