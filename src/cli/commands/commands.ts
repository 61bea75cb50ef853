import type { ProjectCommands } from "../../protocol/project-commands.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { acceptAll } from "../accept-commands.ts";
import { withHost } from "../connection.ts";
import { commandLines } from "../format/commands.ts";
import { print } from "../output.ts";
import { folderOnHost } from "../target.ts";

type Options = {
  accept?: boolean;
  setup?: string;
  teardown?: string;
  check?: string;
  dev?: string[];
  include?: string[];
};

export async function run(typed: string | undefined, { accept, setup, teardown, check, dev = [], include }: Options) {
  const path = folderOnHost(typed);
  const servers = dev.map(parseServer);
  const project = await withHost(async (client) => {
    let current: ProjectCommands = await client.call("commands/get", { path });
    const offer = accept ? current.offer : null;
    const named = [...Object.entries({ setup, teardown, check }), ...servers].filter(([, text]) => text !== undefined);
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

function parseServer(text: string): [name: string, command: string] {
  const [, name, command = ""] = /^([^\s=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new Refusal("invalid", 'Give --dev a name and a command, such as --dev web="npm run dev".');
  return [`dev.${name}`, command];
}
