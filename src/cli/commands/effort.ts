import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";

export async function run(chat: string, name: string): Promise<void> {
  const effort = name.toLowerCase() === "default" ? null : name;
  printChat(await withHost((client) => client.call("chat/configure", { chat, effort })));
}
