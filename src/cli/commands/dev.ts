import type { DevServer } from "../../protocol/dev-servers.ts";
import { withHost } from "../connection.ts";
import { print, styled, type Text } from "../output.ts";

type Options = { stop?: boolean; restart?: boolean; list?: boolean };

export async function run(chat: string, name: string | undefined, { stop, restart, list }: Options): Promise<void> {
  const { servers, problem } = await withHost((client) => {
    if (list) return client.call("dev/list", { chat });
    return stop ? client.call("dev/stop", { chat, name }) : client.call("dev/start", { chat, name, restart });
  });
  const width = Math.max(...servers.map(({ name }) => name.length));
  print(servers, () => [
    ...servers.map((server): Text => [server.name.padEnd(width + 2), stateOf(server)]),
    problem ?? (!servers.length && "This project has no dev server."),
  ]);
}

function stateOf({ state, port, exitCode }: DevServer): Text {
  if (state === "running") return [styled("green", "running"), styled("dim", `  PORT=${port}`)];
  if (state === "stopped") return styled("dim", "stopped");
  return styled("red", exitCode === null ? "could not start" : `failed with exit code ${exitCode}`);
}
