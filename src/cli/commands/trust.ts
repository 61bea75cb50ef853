import { acceptAll } from "../accept-commands.ts";
import { withHost } from "../connection.ts";
import { commandLines } from "../format/commands.ts";
import { print } from "../output.ts";
import { folderOnHost } from "../target.ts";

export async function run(typed?: string): Promise<void> {
  const path = folderOnHost(typed);
  const project = await withHost(async (client) => {
    const current = await client.call("commands/get", { path });
    await client.call("folder/trust", { path });
    return acceptAll(client, current);
  });
  print({ path, trusted: true }, () => [
    `Trusted ${path}. Chats there use its configuration from their next turn.`,
    ...(project.commands.length ? commandLines(project) : []),
  ]);
}
