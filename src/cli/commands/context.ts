import { withHost } from "../connection.ts";
import { oneLine } from "../format/text.ts";
import { print } from "../output.ts";

export async function run(chat: string): Promise<void> {
  const context = await withHost((client) => client.call("chat/context", { chat }));
  const { tokens, limit, compacts, parts } = context;
  print(context, () => [
    `About ${tokens.toLocaleString()} of ${limit.toLocaleString()} tokens${compacts ? ", at which the agent compacts" : ""}`,
    ...parts.map((part) => `${part.tokens.toLocaleString().padStart(9)}  ${oneLine(part.name)}`),
  ]);
}
