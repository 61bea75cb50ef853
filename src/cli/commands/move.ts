import { withHost } from "../connection.ts";
import { attentionLines, headingLines } from "../format/chat.ts";
import { oneLine, shortId } from "../format/text.ts";
import { print } from "../output.ts";
import { folderOnHost } from "../target.ts";

export async function run(id: string, typed: string, { alone }: { alone?: boolean }): Promise<void> {
  const path = folderOnHost(typed);
  const { chat, others } = await withHost((client) => client.call("chat/move", { chat: id, path, alone }));
  print(chat, () => [
    ...headingLines(chat),
    ...others.map(({ id, title, refused }) => {
      const name = `${shortId(id)} ${oneLine(title)}`;
      return refused ? `Not moved: ${name}. ${oneLine(refused)}` : `Moved with it: ${name}`;
    }),
    ...attentionLines(chat),
  ]);
}
