import { withHost } from "../connection.ts";
import { oneLine } from "../format/text.ts";
import { print } from "../output.ts";
import { folderOnHost } from "../target.ts";

export function run(id: string, { add = [], remove = [] }: { add?: string[]; remove?: string[] }): Promise<void> {
  return withHost(async (client) => {
    let chat = await client.call("chat/get", { chat: id });
    for (const path of remove.map(folderOnHost)) chat = await client.call("chat/removeFolder", { chat: chat.id, path });
    for (const path of add.map(folderOnHost)) chat = await client.call("chat/addFolder", { chat: chat.id, path });
    const { extraFolders = [] } = chat;
    print(extraFolders, () =>
      extraFolders.length ? extraFolders.map((path) => oneLine(path)) : ["The chat has no extra folders."],
    );
  });
}
