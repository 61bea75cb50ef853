import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";

export async function run(chat: string, { skip, sandbox }: { skip?: boolean; sandbox: boolean }): Promise<void> {
  printChat(
    await withHost((client) =>
      skip
        ? client.call("setup/skip", { chat })
        : client.call("setup/run", { chat, wait: true, outsideSandbox: !sandbox }),
    ),
  );
}
