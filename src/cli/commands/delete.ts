import { withHost } from "../connection.ts";
import { oneLine, shortId } from "../format/text.ts";
import { print, warn } from "../output.ts";

export function run(chat: string, { keepTranscript }: { keepTranscript?: boolean }): Promise<void> {
  return withHost(async (client) => {
    const { id, title } = await client.call("chat/get", { chat });
    const { keptWorktree, keptCopies } = await client.call("chat/delete", { chat: id, keepTranscript });
    print({ id, deleted: true, keptWorktree, keptCopies }, () => [`Deleted ${shortId(id)}  ${oneLine(title)}`]);
    for (const kept of [keptWorktree ?? [], keptCopies ?? []].flat()) warn(kept);
  });
}
