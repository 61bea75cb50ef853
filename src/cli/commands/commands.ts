import type { ProjectCommands } from "../../protocol/project-commands.ts";
import { acceptAll } from "../accept-commands.ts";
import { withHost } from "../connection.ts";
import { commandLines } from "../format/commands.ts";
import { print } from "../output.ts";
import { folderOnHost } from "../target.ts";

type Options = { accept?: boolean; setup?: string; teardown?: string; check?: string; include?: string[] };

export async function run(typed: string | undefined, { accept, setup, teardown, check, include }: Options) {
  const path = folderOnHost(typed);
  const project = await withHost(async (client) => {
    let current: ProjectCommands = await client.call("commands/get", { path });
    const offer = accept ? current.offer : null;
    const named = Object.entries({ setup, teardown, check }).filter(([, text]) => text !== undefined);
    if (offer || named.length || include) {
      const changes = { ...offer?.commands, ...Object.fromEntries(named) };
      current = await client.call("commands/save", {
        path,
        changes,
        include: include?.filter(Boolean) ?? offer?.include,
      });
    }
    return accept ? acceptAll(client, current) : current;
  });
  print(project, () => commandLines(project));
}
