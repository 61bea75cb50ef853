import type { Client } from "../client/client.ts";
import type { ProjectCommands } from "../protocol/project-commands.ts";

/** Accepts exactly these texts, which the caller goes on to print. */
export async function acceptAll(client: Pick<Client, "call">, current: ProjectCommands): Promise<ProjectCommands> {
  const waiting = current.commands.filter(({ acceptedBy }) => !acceptedBy);
  if (!waiting.length) return current;
  const seen = Object.fromEntries(waiting.map(({ name, text }) => [name, text]));
  return client.call("commands/accept", { path: current.project, seen });
}
