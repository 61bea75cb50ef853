import { withHost } from "../connection.ts";
import { print } from "../output.ts";

export async function run(chat: string, { force, base }: { force?: boolean; base?: boolean }): Promise<void> {
  const pushed = await withHost((client) => client.call("branch/push", { chat, force, base }));
  print(pushed, () => [`Pushed ${pushed.branch} to ${pushed.remote}.`]);
}
