import { withHost } from "../connection.ts";
import { oneLine, shortId } from "../format/text.ts";
import { print, warn } from "../output.ts";

export function run(chat: string): Promise<void> {
  return withHost(async (client) => {
    const { id, title } = await client.call("chat/get", { chat });
    const { keptWorktree } = await client.call("chat/delete", { chat: id });
    print({ id, deleted: true, keptWorktree }, () => [`Deleted ${shortId(id)}  ${oneLine(title)}`]);
    if (keptWorktree) warn(keptWorktree);
  });
}
