import { withHost } from "../connection.ts";
import { print } from "../output.ts";

export async function run(chat: string, { force }: { force?: boolean }): Promise<void> {
  const pushed = await withHost((client) => client.call("branch/push", { chat, force }));
  print(pushed, () => [`Pushed ${pushed.branch} to ${pushed.remote}.`]);
}
